#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "interpreter/evaluator.h"
#include "interpreter/task.h"

namespace levin {

// Tells on which inputs a program may be wrong. The task must outlive it. One thread at a time.
class Doubts {
 public:
  Doubts(const Task& task, const Term& program);

  // Whether the program fails on `inputs`, or they look like no example's.
  bool Concern(std::span<const Datum> inputs);
  // The indexes of the task's unlabelled inputs that are in doubt.
  std::vector<uint32_t> Doubtful();

 private:
  const Task& task_;
  Evaluator evaluator_;
  absl::flat_hash_set<std::string> patterns_;
};

}  // namespace levin
