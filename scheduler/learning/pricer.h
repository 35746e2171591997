#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "scheduler/learning/knowledge.h"
#include "scheduler/learning/pricing.h"
#include "scheduler/learning/traits.h"
#include "scheduler/learning/weights.h"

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
  // An entry that a search may call.
  struct Offer {
    FunctionPtr function;
    // Its prior weight, before the task is known.
    double merit;
    // The traits of the task that it solves, if it solves one.
    std::optional<Traits> source;
    // The type traits that a task needs for the entry to be of much use.
    Traits needs;
  };

  bool empty() const { return offers_.empty() && weights_.empty(); }
  absl::flat_hash_set<uint64_t> Barred(TaskKey key) const;
  void CollectOffers(const Library& library, LearningOptions options);
  std::vector<Vocabulary::PricedFunction> Select(Traits traits, size_t count) const;
  std::shared_ptr<const Vocabulary> VocabularyFor(Traits traits, size_t count);

  const Knowledge& knowledge_;
  // The entries that are or were each task's solution.
  absl::flat_hash_map<TaskKey, std::vector<uint64_t>> solutions_;
  std::shared_ptr<const Vocabulary> plain_;
  std::vector<Offer> offers_;
  Weights weights_;
  std::map<std::pair<Traits, size_t>, std::shared_ptr<const Vocabulary>> made_;
};

}  // namespace levin
