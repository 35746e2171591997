#pragma once

#include <cstddef>
#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "scheduler/learning/best_programs.h"

namespace levin {

// Counts the memory of what was learnt from tasks that no problem has any more.
class Remnants {
 public:
  void Set(TaskKey key, const BestPrograms& best_programs);
  // Ignores a task that is not counted.
  void Erase(TaskKey key);

  size_t count() const { return by_task_.size(); }
  uint64_t bytes() const { return bytes_; }

 private:
  absl::flat_hash_map<TaskKey, uint64_t> by_task_;
  uint64_t bytes_ = 0;
};

}  // namespace levin
