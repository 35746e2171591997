#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scheduler/search/attempt.h"
#include "scheduler/search/goal.h"
#include "scheduler/search/sketch.h"

namespace levin::search {

// What an attempt fixes before it searches: the examples to look at, the grammar and the goal.
// The task must outlive it.
class AttemptSetup {
 public:
  AttemptSetup(const Task& task, const Vocabulary& vocabulary, const Effort& effort);

  const Grammar& grammar() const { return grammar_; }
  // One row for each example of the sample.
  const Context& context() const { return context_; }
  const Goal& goal() const { return goal_; }
  const std::vector<uint32_t>& sample() const { return sample_; }
  const std::optional<Sketch>& sketch() const { return sketch_; }
  // The size of the largest example in the sample.
  size_t example_weight() const { return example_weight_; }

 private:
  std::vector<uint32_t> sample_;
  std::optional<Sketch> sketch_;
  Grammar grammar_;
  Context context_;
  Goal goal_;
  size_t example_weight_ = 0;
};

}  // namespace levin::search
