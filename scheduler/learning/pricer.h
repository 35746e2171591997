#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "scheduler/learning/guide/guide.h"
#include "scheduler/learning/knowledge.h"
#include "scheduler/learning/pricing.h"

namespace levin {

// Chooses and prices the vocabularies of attempts, for one state of the library. It belongs to one
// thread at a time.
class Pricer {
 public:
  // `knowledge` must outlive it, and keep its library.
  Pricer(const Knowledge& knowledge, LearningOptions options);

  // See Learner.
  std::vector<Pricing> Pricings(TaskKey key, uint64_t steps, Pass pass);
  bool DeservesPass(TaskKey key) const;

 private:
  // An entry, or the rival of one, that a search may call.
  struct Offer {
    FunctionPtr function;
    // Its prior weight, before the task is known.
    double merit;
    // The task that it solves, if it solves one.
    std::optional<Guide::Embedding> source;
    // What a task's type must be made of for the entry to be of much use.
    uint32_t materials;
  };

  // A task, as the guide sees it. Unless it is `detailed`, that is only its type.
  struct Outlook {
    Guide::Embedding embedding;
    uint32_t materials;
    bool detailed;
  };

  bool empty() const { return offers_.empty() && precedents_.empty(); }
  absl::flat_hash_set<uint64_t> Barred(TaskKey key) const;
  void CollectOffers(LearningOptions options);
  void OfferRivals(TaskKey key, Offer offer);
  void CollectPrecedents();
  std::shared_ptr<const Vocabulary> VocabularyFor(const Task& task, uint64_t steps);
  Vocabulary Price(const Outlook& task, size_t entries) const;
  std::vector<Vocabulary::PricedFunction> Select(const Outlook& task, size_t count) const;
  // The bits that the bank's solutions and the guide add to a price.
  double Shift(const Outlook& task, uint64_t symbol) const;
  double GuidedShift(const Outlook& task, uint64_t symbol) const;

  const Knowledge& knowledge_;
  // The entries that are or were each task's solution.
  absl::flat_hash_map<TaskKey, std::vector<uint64_t>> solutions_;
  std::shared_ptr<const Vocabulary> plain_;
  std::vector<Offer> offers_;
  // Those offers that are in no entry, and the task that each is for.
  std::vector<std::pair<TaskKey, FunctionPtr>> rivals_;
  // Some solutions, and what they add to each price. Empty without weights.
  std::vector<Precedent> precedents_;
  std::vector<Guide::Embedding> precedent_tasks_;
  absl::flat_hash_map<uint64_t, double> shifts_;
  // For small budgets, by the task's type and the number of entries.
  absl::flat_hash_map<std::pair<Type, size_t>, std::shared_ptr<const Vocabulary>> by_type_;
};

}  // namespace levin
