#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "scheduler/learning/arrivals.h"
#include "scheduler/learning/knowledge.h"
#include "scheduler/search/attempt.h"

namespace levin {

// The job that takes in the fresh programs: it adopts them, mines them, merges what is alike,
// retires what does not pay and trains the guide. It works on a copy, so the search goes on
// meanwhile.
class Promotion {
 public:
  // `generation` tells the caller's library from any later one.
  Promotion(Knowledge knowledge, LearningOptions options, int mistake_bits, uint64_t generation);

  uint64_t generation() const { return generation_; }
  // Any thread may call it. Returns false if stopped, and then the job is only fit to be dropped.
  bool Run(const Checkpoint& checkpoint);
  // The result, with all that has happened to the tasks of `current` since the copy was made.
  Knowledge Merge(const Knowledge& current, FormerNames& former_names) &&;

 private:
  Knowledge knowledge_;
  LearningOptions options_;
  uint64_t generation_;
  std::map<TaskKey, std::shared_ptr<const BestPrograms>> planned_;
};

}  // namespace levin
