#pragma once

#include <cstdint>
#include <vector>

#include "interpreter/vocabulary.h"
#include "scheduler/learning/library.h"
#include "scheduler/learning/traits.h"

namespace levin {

// The choices that a library's solutions made, from which prices are fitted.
class Weights {
 public:
  Weights() = default;
  // Looks at a bounded number of solutions, spread over the kinds of task.
  explicit Weights(const Library& library);

  bool empty() const { return samples_.empty(); }

  // Treats the prices in `vocabulary` as a prior, and moves them towards how often the solutions of
  // tasks like one with `traits` made each choice. Adds affinities likewise.
  void Fit(Traits traits, Vocabulary& vocabulary) const;

  // One node of a solution.
  struct Choice {
    // 0 at the root.
    uint64_t parent;
    uint32_t position;
    uint64_t symbol;
    // The sort of type that was needed.
    size_t kind;
  };

 private:
  struct Sample {
    Traits traits;
    double weight;
    std::vector<Choice> choices;
  };

  std::vector<Sample> samples_;
};

}  // namespace levin
