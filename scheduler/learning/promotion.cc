#include "scheduler/learning/promotion.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "interpreter/builtins.h"
#include "interpreter/hash.h"
#include "scheduler/learning/abstraction.h"
#include "scheduler/learning/adoption.h"
#include "scheduler/learning/relinker.h"

namespace levin {
namespace {

using Origin = LibraryEntry::Origin;

// Retires exactly those entries that are neither wanted for themselves nor called.
void SettleRetirement(Knowledge& knowledge, bool reuse) {
  Library& library = knowledge.library;
  std::vector<uint64_t> wanted;
  for (const Background::Definition& definition : knowledge.background->definitions) {
    wanted.push_back(definition.function->id());
  }
  for (const auto& [key, known] : knowledge.tasks) {
    const Candidate* best = known.standing->best();
    if (best == nullptr) continue;
    for (const FunctionPtr& callee : Callees(best->program)) wanted.push_back(callee->id());
  }
  for (const LibraryEntry& entry : library.entries()) {
    if (entry.retired ? entry.task != 0 && reuse
                      : entry.task != 0 || entry.origin == Origin::kMined) {
      wanted.push_back(entry.function->id());
    }
  }
  for (const LibraryEntry& entry : library.entries())
    library.Edit(entry.function->id()).retired = true;
  for (const uint64_t id : library.Dependencies(wanted)) library.Edit(id).retired = false;
}

bool HasNewEntry(const Library& library, const Library& before) {
  return std::ranges::any_of(library.entries(), [&](const LibraryEntry& entry) {
    const bool counts = !entry.retired || entry.task != 0;
    return counts && std::ranges::none_of(entry.names, [&](const std::string& name) {
             const LibraryEntry* earlier = before.Find(name);
             return earlier != nullptr && earlier->retired == entry.retired;
           });
  });
}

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

bool Promote(Knowledge& knowledge, LearningOptions options, const Checkpoint& checkpoint) {
  const Library before = knowledge.library;
  std::vector<TaskKey> recent;
  for (const auto& [key, known] : knowledge.tasks) {
    if (known.fresh) recent.push_back(key);
  }

  if (options.mining) UseAbstractions(knowledge);
  AdoptSolutions(knowledge, options);
  MergeAlike(knowledge, before);
  if (options.mining) {
    if (!RecogniseFamiliar(knowledge, recent, checkpoint)) return false;
    AdoptSolutions(knowledge, options);
    if (!checkpoint() || !MineLibrary(knowledge, recent, checkpoint)) return false;
    AdoptSolutions(knowledge, options);
    MergeAlike(knowledge, before);
    SettleRetirement(knowledge, options.reuse);
    if (!checkpoint()) return false;
    RetireUnpaying(knowledge);
  }
  AdoptSolutions(knowledge, options);
  SettleRetirement(knowledge, options.reuse);

  if (HasNewEntry(knowledge.library, before) || options != knowledge.learnt_with)
    ++knowledge.version;
  knowledge.learnt_with = options;
  return true;
}

bool Rebase(Knowledge& knowledge, std::shared_ptr<const Background> background) {
  const uint64_t hash = HashOf(*background);
  knowledge.background = std::move(background);
  if (std::exchange(knowledge.background_hash, hash) == hash) return false;

  Library library;
  for (const auto& [name, function] : knowledge.background->definitions) {
    library.Add({.function = function, .origin = Origin::kDefined, .names = {name}});
  }
  Relinker relinker(Relinker::Meanings::kMayChange);
  Library before;
  for (LibraryEntry entry : knowledge.library.entries()) {
    if (entry.origin == Origin::kDefined) {
      if (const LibraryEntry* redefined = library.Find(entry.name())) {
        relinker.Redefine(entry.function->id(), redefined->function);
      } else {
        UnshadowBuiltins(entry, knowledge.library);
      }
    }
    before.Add(std::move(entry));
  }
  knowledge.library = std::move(before);
  std::move(relinker).Apply(knowledge, std::move(library));

  for (auto& [key, known] : knowledge.tasks) {
    if (known.standing->best() == nullptr && OwnEntry(knowledge, key) != nullptr)
      known.fresh = true;
  }
  SettleRetirement(knowledge, false);
  ++knowledge.version;
  return true;
}

void Forget(Knowledge& knowledge, TaskKey key) {
  if (const LibraryEntry* own = OwnEntry(knowledge, key))
    knowledge.library.Edit(own->function->id()).task = 0;
  knowledge.tasks.erase(key);
  DissolveSuperseded(knowledge);
  SettleRetirement(knowledge, false);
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
