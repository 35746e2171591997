#include "scheduler/learning/rebase.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "interpreter/behaviour.h"
#include "interpreter/builtins.h"
#include "interpreter/hash.h"
#include "interpreter/inference.h"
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

bool MeansTheSame(const FunctionPtr& a, const FunctionPtr& b) {
  return a->type() == b->type() && BehaveAlike(a, b);
}

// Learned entries that rest on the `altered` definitions, and the suffixed names of those, keep
// their meaning: `library` gets them as they were, retired, with all that they call.
void KeepOldMeanings(const Library& before, std::span<const uint64_t> altered, Relinker& relinker,
                     Library& library) {
  std::vector<uint64_t> kept = before.Dependents(altered);
  std::erase_if(kept, [&](uint64_t id) {
    const LibraryEntry& entry = *before.Find(id);
    return entry.origin == Origin::kDefined && entry.names.size() == 1 &&
           library.Find(entry.name()) != nullptr;
  });
  for (const uint64_t id : before.Dependencies(kept)) {
    LibraryEntry entry = *before.Find(id);
    if (library.Find(id) != nullptr) continue;
    if (entry.origin != Origin::kDefined && relinker.Resolve(entry.function) != entry.function) {
      entry.task = 0;
      entry.retired = true;
    }
    library.Add(std::move(entry));
  }
}

// Makes the changes. Where the name of a task's entry stays behind, the task follows the entry.
void Relink(Knowledge& knowledge, Relinker relinker, Library library) {
  std::map<TaskKey, FunctionPtr> heirs;
  for (const auto& [key, known] : knowledge.tasks) {
    if (const LibraryEntry* entry = knowledge.library.Find(known.entry))
      heirs[key] = relinker.Resolve(entry->function);
  }
  const Library before = knowledge.library;
  std::move(relinker).Apply(knowledge, std::move(library));

  for (const LibraryEntry& entry : knowledge.library.entries()) {
    if (entry.origin != Origin::kDefined && before.Find(entry.function->id()) == nullptr)
      knowledge.library.Edit(entry.function->id()).behaviour = Fingerprint(entry.function);
  }
  for (const auto& [key, function] : heirs) {
    KnownTask& known = knowledge.tasks.at(key);
    const LibraryEntry* heir =
        function == nullptr ? nullptr : knowledge.library.Find(function->id());
    if (knowledge.library.Find(known.entry) == heir) continue;
    known.entry = heir == nullptr ? "" : heir->name();
    known.fresh = true;
  }
}

}  // namespace

bool Rebase(Knowledge& knowledge, std::shared_ptr<const Background> background) {
  const uint64_t hash = HashOf(*background);
  knowledge.background = std::move(background);
  if (std::exchange(knowledge.background_hash, hash) == hash) return false;

  Library library;
  library.Reserve(knowledge.library);
  const std::set<std::string> were_defined = std::exchange(knowledge.defined, {});
  for (const auto& [name, function] : knowledge.background->definitions) {
    library.Add({.function = function, .origin = Origin::kDefined, .names = {name}});
    knowledge.defined.insert(name);
  }
  Relinker relinker(Relinker::Meanings::kMayChange);
  std::vector<uint64_t> altered;
  Library before;
  for (LibraryEntry entry : knowledge.library.entries()) {
    // A definition that was imported, or had been removed, only shares a name with a new one.
    if (were_defined.contains(entry.name()) && knowledge.defined.contains(entry.name())) {
      const FunctionPtr meaning = library.Find(entry.name())->function;
      relinker.Redefine(entry.function->id(), meaning);
      if (!MeansTheSame(entry.function, meaning)) altered.push_back(entry.function->id());
    } else if (entry.origin == Origin::kDefined) {
      UnshadowBuiltins(entry, knowledge.library);
    }
    before.Add(std::move(entry));
  }
  KeepOldMeanings(before, altered, relinker, library);
  knowledge.library = std::move(before);
  Relink(knowledge, std::move(relinker), std::move(library));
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
  Reprice(knowledge);
  ++knowledge.version;
  return true;
}

}  // namespace levin
