#include "scheduler/learning/promotion.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <utility>
#include <vector>

#include "scheduler/learning/abstraction.h"
#include "scheduler/learning/adoption.h"
#include "scheduler/learning/disputes.h"
#include "scheduler/learning/training.h"

namespace levin {
namespace {

bool HasNewEntry(const Library& library, const Library& before) {
  return std::ranges::any_of(library.entries(), [&](const LibraryEntry& entry) {
    const bool counts = (!entry.retired || entry.task != 0) && !entry.is_old_version();
    return counts && std::ranges::none_of(entry.names, [&](const std::string& name) {
             const LibraryEntry* earlier = before.Find(name);
             return earlier != nullptr && earlier->retired == entry.retired &&
                    earlier->behaviour == entry.behaviour;
           });
  });
}

}  // namespace

Promotion::Promotion(Knowledge knowledge, LearningOptions options, int mistake_bits,
                     uint64_t generation)
    : knowledge_(std::move(knowledge)), options_(options), generation_(generation) {
  knowledge_.SetMistakeBits(mistake_bits);
  for (const auto& [key, known] : knowledge_.tasks()) planned_[key] = known.answers.programs();
}

bool Promotion::Run(const Checkpoint& checkpoint) {
  const Library before = knowledge_.library();
  const std::shared_ptr<const PriceList> earlier_prices = knowledge_.prices();
  std::vector<TaskKey> recent;
  for (const auto& [key, known] : knowledge_.tasks()) {
    if (known.answers.fresh()) recent.push_back(key);
  }

  knowledge_.Reprice();
  if (options_.mining) UseAbstractions(knowledge_);
  AdoptSolutions(knowledge_, options_);
  MergeAlike(knowledge_, before);
  if (options_.mining) {
    NoteDisputes(knowledge_, recent);
    if (!RecogniseRoles(knowledge_, recent, checkpoint)) return false;
    AdoptSolutions(knowledge_, options_);
    AdmitSharedParts(knowledge_);
    AdoptSolutions(knowledge_, options_);
    if (!checkpoint() || !MineLibrary(knowledge_, recent, checkpoint)) return false;
    AdoptSolutions(knowledge_, options_);
    MergeAlike(knowledge_, before);
    knowledge_.SettleRetirement(options_.reuse);
    if (!checkpoint()) return false;
    RetireUnpaying(knowledge_);
  }
  AdoptSolutions(knowledge_, options_);
  knowledge_.SettleRetirement(options_.reuse);
  // Rewriting has made new entries of some solutions.
  if (options_.reuse) NoteDisputes(knowledge_, recent);
  for (KnownTask& known : std::views::values(knowledge_.tasks())) {
    known.answers.Revise([&](const Candidate& candidate) {
      return known.answers.Reprice(candidate, *earlier_prices, *knowledge_.prices());
    });
  }
  knowledge_.NotePromotion(options_, HasNewEntry(knowledge_.library(), before));
  return !options_.weights || TrainGuide(knowledge_, checkpoint);
}

Knowledge Promotion::Merge(const Knowledge& current, FormerNames& former_names) && {
  NoteDepartures(current.library(), knowledge_.library(), former_names);
  for (const auto& [key, planned] : planned_) {
    if (current.tasks().contains(key)) continue;
    knowledge_.Disown(key, key);
    knowledge_.tasks().erase(key);
  }
  for (const auto& [key, known] : current.tasks()) {
    KnownTask& updated = knowledge_.tasks()[key];
    updated.answers.Attach(known.answers.task(), *knowledge_.prices());
    updated.other_versions = known.other_versions;
    for (const auto& [id, name] : known.problems)
      updated.SetProblem(knowledge_.library(), id, name.wanted, name.state);
    const auto& planned = planned_.try_emplace(key, NoPrograms()).first->second;
    const BestPrograms& now = *known.answers.programs();
    if (planned.get() == &now) continue;
    std::vector<Candidate> news;
    std::ranges::copy_if(now.Candidates(), std::back_inserter(news),
                         [&](const Candidate& one) { return !planned->Has(one.program); });
    AddPrograms(knowledge_, former_names, updated.answers, std::move(news), *current.prices());
    updated.answers.Date(now.solved_sweep, now.improved_sweep);
  }
  return std::move(knowledge_);
}

}  // namespace levin
