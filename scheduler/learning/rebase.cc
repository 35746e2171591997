#include "scheduler/learning/rebase.h"

#include <algorithm>
#include <bit>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "interpreter/behaviour.h"
#include "interpreter/builtins.h"
#include "interpreter/hash.h"
#include "interpreter/inference.h"
#include "scheduler/learning/likeness.h"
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
  if (a->id() == b->id()) return true;
  return a->type() == b->type() && Fingerprint(a) == Fingerprint(b) &&
         (a->arity() == 0 || AgreeInTheWild(a->code(), b->code(), Ground(a->type())));
}

// The learned entries that rest on the `altered` definitions keep their names and their meaning:
// `library` gets them as they were, retired, with all that they call. Returns the ids of those
// retired.
absl::flat_hash_set<uint64_t> KeepOldMeanings(const Library& before,
                                              std::span<const uint64_t> altered, Relinker& relinker,
                                              Library& library) {
  std::vector<uint64_t> learned = before.Dependents(altered);
  std::erase_if(learned, [&](uint64_t id) { return before.Find(id)->origin == Origin::kDefined; });
  absl::flat_hash_set<uint64_t> outdated;
  for (const uint64_t id : before.Dependencies(learned)) {
    if (library.Find(id) != nullptr) continue;
    LibraryEntry entry = *before.Find(id);
    if (entry.origin != Origin::kDefined && relinker.Resolve(entry.function) != entry.function) {
      outdated.insert(id);
      entry.task = 0;
      entry.retired = true;
    }
    library.Add(std::move(entry));
  }
  return outdated;
}

}  // namespace

bool Rebase(Knowledge& knowledge, std::shared_ptr<const Background> background) {
  const uint64_t hash = HashOf(*background);
  knowledge.background = std::move(background);
  if (std::exchange(knowledge.background_hash, hash) == hash) return false;

  Library library;
  for (const auto& [name, function] : knowledge.background->definitions) {
    library.Add({.function = function, .origin = Origin::kDefined, .names = {name}});
  }
  Relinker relinker(Relinker::Meanings::kMayChange);
  std::vector<uint64_t> altered;
  Library before;
  for (LibraryEntry entry : knowledge.library.entries()) {
    if (entry.origin == Origin::kDefined) {
      if (const LibraryEntry* redefined = library.Find(entry.name())) {
        relinker.Redefine(entry.function->id(), redefined->function);
        if (!MeansTheSame(entry.function, redefined->function))
          altered.push_back(entry.function->id());
      } else {
        UnshadowBuiltins(entry, knowledge.library);
      }
    }
    before.Add(std::move(entry));
  }
  const absl::flat_hash_set<uint64_t> outdated =
      KeepOldMeanings(before, altered, relinker, library);
  std::map<TaskKey, FunctionPtr> successors;
  for (const auto& [key, known] : knowledge.tasks) {
    const LibraryEntry* entry = before.Find(known.entry);
    if (entry != nullptr && outdated.contains(entry->function->id()))
      successors[key] = relinker.Resolve(entry->function);
  }
  knowledge.library = std::move(before);
  std::move(relinker).Apply(knowledge, std::move(library));

  for (const auto& [key, function] : successors) {
    KnownTask& known = knowledge.tasks.at(key);
    known.entry = function == nullptr ? "" : knowledge.library.Find(function->id())->name();
    known.fresh = true;
  }
  for (auto& [key, known] : knowledge.tasks) {
    if (known.standing->best() == nullptr && OwnEntry(knowledge, key) != nullptr)
      known.fresh = true;
  }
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
