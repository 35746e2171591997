#include "scheduler/learning/rebase.h"

#include <algorithm>
#include <bit>
#include <set>
#include <string>
#include <utility>

#include "interpreter/behaviour.h"
#include "interpreter/builtins.h"
#include "interpreter/hash.h"
#include "scheduler/learning/promotion.h"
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

bool Rebase(Knowledge& knowledge, std::shared_ptr<const Background> background) {
  const uint64_t hash = HashOf(*background);
  knowledge.background = std::move(background);
  if (std::exchange(knowledge.background_hash, hash) == hash) return false;

  Library library;
  const std::set<std::string> were_defined = std::exchange(knowledge.defined, {});
  for (const auto& [name, function] : knowledge.background->definitions) {
    library.Add({.function = function, .origin = Origin::kDefined, .names = {name}});
    knowledge.defined.insert(name);
  }
  // A definition that was imported, or had been removed, only shares a name with a new one.
  Relinker relinker(Relinker::Meanings::kMayChange);
  for (const std::string& name : were_defined) {
    const LibraryEntry* entry = knowledge.library.Find(name);
    if (!knowledge.defined.contains(name)) {
      knowledge.library.Release(name);
    } else if (entry != nullptr && entry->name() == name) {
      relinker.Redefine(entry->function->id(), library.Find(name)->function);
    }
  }
  const Library before = knowledge.library;
  library.Reserve(before);
  std::move(relinker).Apply(knowledge, std::move(library));

  for (const LibraryEntry& entry : knowledge.library.entries()) {
    if (entry.origin != Origin::kDefined && before.Find(entry.function->id()) == nullptr)
      knowledge.library.Edit(entry.function->id()).behaviour = Fingerprint(entry.function);
  }
  // A definition may have taken a problem's name.
  for (auto& [key, known] : knowledge.tasks) known.fresh = known.fresh || known.entry != 0;
  SettleRetirement(knowledge, false);
  ++knowledge.version;
  return true;
}

bool ImportLibrary(Knowledge& knowledge, const Library& other) {
  uint64_t hash = 0;
  for (const LibraryEntry& entry : other.entries()) hash += Mix(1, entry.function->id());
  if (std::ranges::count(knowledge.imports, hash) != 0) return false;
  knowledge.imports.push_back(hash);

  for (LibraryEntry entry : other.entries()) {
    if (knowledge.library.Find(entry.function->id()) != nullptr) continue;
    UnshadowBuiltins(entry, knowledge.library);
    knowledge.library.Add(std::move(entry));
  }
  SettleRetirement(knowledge, false);
  ++knowledge.version;
  return true;
}

}  // namespace levin
