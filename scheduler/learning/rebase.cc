// The changes to Knowledge that come from outside: other definitions, or another bank's entries.

#include <algorithm>
#include <bit>
#include <set>
#include <string>
#include <utility>

#include "interpreter/behaviour.h"
#include "interpreter/builtins.h"
#include "interpreter/hash.h"
#include "scheduler/learning/guide/guide.h"
#include "scheduler/learning/knowledge.h"
#include "scheduler/learning/relinker.h"

namespace levin {
namespace {

using Origin = LibraryEntry::Origin;

uint64_t HashOf(const Background& background) {
  const Vocabulary& vocabulary = background.vocabulary;
  uint64_t hash =
      Mix(vocabulary.open_literals ? 1 : 0, std::bit_cast<uint64_t>(vocabulary.variable_bits));
  for (const auto& [name, function] : background.definitions) {
    hash = Mix(Mix(hash, HashBytes(name)), function->id());
  }
  for (const auto& [function, bits] : vocabulary.functions) {
    hash = Mix(Mix(hash, function->id()), std::bit_cast<uint64_t>(bits));
  }
  for (const auto& [term, bits] : vocabulary.constants) {
    hash = Mix(Mix(hash, term.hash()), std::bit_cast<uint64_t>(bits));
  }
  return hash;
}

// Only the current definitions may hide built-ins. Any other gets a name of its own.
void UnshadowBuiltins(LibraryEntry& entry, const Library& library) {
  for (std::string& name : entry.names) {
    if (FindBuiltin(name) != nullptr) name = library.FreeName(name);
  }
}

}  // namespace

bool Knowledge::Rebase(Background background) {
  const uint64_t hash = HashOf(background);
  background_ = std::make_shared<const Background>(std::move(background));
  Reprice();
  if (std::exchange(summary_.background_hash, hash) == hash) return false;

  Library library;
  const std::set<std::string> were_defined = std::exchange(summary_.defined, {});
  for (const auto& [name, function] : background_->definitions) {
    library.Add({.function = function, .origin = Origin::kDefined, .names = {name}});
    summary_.defined.insert(name);
  }
  // A definition that was imported, or had been removed, only shares a name with a new one.
  Relinker relinker(Relinker::Meanings::kMayChange);
  for (const std::string& name : were_defined) {
    const LibraryEntry* entry = library_.Find(name);
    if (!summary_.defined.contains(name)) {
      library_.Release(name);
    } else if (entry != nullptr && entry->name() == name) {
      relinker.Redefine(entry->function->id(), library.Find(name)->function);
    }
  }
  const Library before = library_;
  library.Reserve(before);
  std::move(relinker).Apply(*this, std::move(library));

  for (const LibraryEntry& entry : library_.entries()) {
    if (entry.origin != Origin::kDefined && before.Find(entry.function->id()) == nullptr)
      library_.Edit(entry.function->id()).behaviour = Fingerprint(entry.function);
  }
  // A definition may have taken a problem's name.
  for (auto& [key, known] : tasks_) {
    if (known.entry != 0) known.answers.set_fresh(true);
  }
  SettleRetirement(false);
  ++summary_.version;
  return true;
}

bool Knowledge::Import(const Knowledge& other) {
  uint64_t hash = 0;
  for (const LibraryEntry& entry : other.library_.entries()) hash += Mix(1, entry.function->id());
  if (std::ranges::count(summary_.imports, hash) != 0) return false;
  summary_.imports.push_back(hash);
  if (other.guide_->trained_at() > guide_->trained_at()) guide_ = other.guide_;

  for (LibraryEntry entry : other.library_.entries()) {
    if (library_.Find(entry.function->id()) != nullptr) continue;
    UnshadowBuiltins(entry, library_);
    library_.Add(std::move(entry));
  }
  SettleRetirement(false);
  ++summary_.version;
  return true;
}

}  // namespace levin
