#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "interpreter/library.h"
#include "interpreter/vocabulary.h"
#include "scheduler/learning/background.h"
#include "scheduler/learning/traits.h"
#include "scheduler/learning/weights.h"

namespace levin {

// One search of an attempt, and its part of the budget.
struct Pricing {
  std::shared_ptr<const Vocabulary> vocabulary;
  double fraction = 1;
};

enum class Pass : uint8_t {
  // A task's next level.
  kDeep,
  // A cheap second look, after the library has changed.
  kLibrary,
};

// Chooses and prices the vocabularies of attempts, for one state of the library. It belongs to one
// thread at a time.
class Pricer {
 public:
  Pricer(Vocabulary plain, const Library& library, LearningOptions options);

  // How to share out `steps` on a task. No vocabulary has an entry whose id is in `barred`.
  std::vector<Pricing> Share(Traits traits, uint64_t steps, Pass pass,
                             const absl::flat_hash_set<uint64_t>& barred);

  // Whether there is nothing to offer besides the background.
  bool empty() const { return offers_.empty() && evidence_.empty(); }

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

  void CollectOffers(const Library& library, LearningOptions options);
  std::vector<Vocabulary::PricedFunction> Select(Traits traits, size_t count) const;
  std::shared_ptr<const Vocabulary> VocabularyFor(Traits traits, size_t count);

  std::shared_ptr<const Vocabulary> plain_;
  std::vector<Offer> offers_;
  Evidence evidence_;
  std::map<std::pair<Traits, size_t>, std::shared_ptr<const Vocabulary>> made_;
};

}  // namespace levin
