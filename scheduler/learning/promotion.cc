#include "scheduler/learning/promotion.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "scheduler/learning/abstraction.h"
#include "scheduler/learning/adoption.h"

namespace levin {
namespace {

bool HasNewEntry(const Library& library, const Library& before) {
  return std::ranges::any_of(library.entries(), [&](const LibraryEntry& entry) {
    const bool counts = (!entry.retired || entry.task != 0) && !IsSuperseded(entry);
    return counts && std::ranges::none_of(entry.names, [&](const std::string& name) {
             const LibraryEntry* earlier = before.Find(name);
             return earlier != nullptr && earlier->retired == entry.retired &&
                    earlier->behaviour == entry.behaviour;
           });
  });
}

// Drops the old versions and the removed definitions that nothing calls.
void DropUncalled(Knowledge& knowledge) {
  std::vector<uint64_t> kept;
  for (const LibraryEntry& entry : knowledge.library.entries()) {
    const bool is_learnt = entry.origin != LibraryEntry::Origin::kDefined && !IsSuperseded(entry);
    if (is_learnt || !entry.retired) kept.push_back(entry.function->id());
  }
  for (const auto& [key, known] : knowledge.tasks) {
    if (known.entry != 0) kept.push_back(known.entry);
    for (const Candidate& candidate : known.best_programs->Candidates()) {
      for (const FunctionPtr& callee : Callees(candidate.program)) kept.push_back(callee->id());
    }
  }
  knowledge.library = knowledge.library.Only(kept);
}

}  // namespace

bool Promote(Knowledge& knowledge, LearningOptions options, const Checkpoint& checkpoint) {
  const Library before = knowledge.library;
  const std::shared_ptr<const PriceList> earlier_prices = knowledge.prices;
  std::vector<TaskKey> recent;
  for (const auto& [key, known] : knowledge.tasks) {
    if (known.fresh) recent.push_back(key);
  }

  Reprice(knowledge);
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
  RejudgeRepriced(knowledge, *earlier_prices);

  if (HasNewEntry(knowledge.library, before) || options != knowledge.learnt_with)
    ++knowledge.version;
  knowledge.learnt_with = options;
  return true;
}

void SettleRetirement(Knowledge& knowledge, bool reuse) {
  Library& library = knowledge.library;
  std::vector<uint64_t> wanted;
  for (const Background::Definition& definition : knowledge.background->definitions) {
    wanted.push_back(definition.function->id());
  }
  for (const auto& [key, known] : knowledge.tasks) {
    const Candidate* best = known.best_programs->best();
    if (best == nullptr) continue;
    for (const FunctionPtr& callee : Callees(best->program)) wanted.push_back(callee->id());
  }
  for (const LibraryEntry& entry : library.entries()) {
    if (entry.retired ? entry.task != 0 && reuse
                      : entry.task != 0 || entry.origin == LibraryEntry::Origin::kMined) {
      wanted.push_back(entry.function->id());
    }
  }
  for (const LibraryEntry& entry : library.entries())
    library.Edit(entry.function->id()).retired = true;
  for (const uint64_t id : library.Dependencies(wanted)) library.Edit(id).retired = false;
  DropUncalled(knowledge);
  Reprice(knowledge);
}

void DropTask(Knowledge& knowledge, TaskKey key) {
  if (const LibraryEntry* own = OwnEntry(knowledge, key))
    Supersede(knowledge.library.Edit(own->function->id()), key);
  knowledge.tasks.erase(key);
}

}  // namespace levin
