#include "scheduler/engine/remnants.h"

#include "bank/problem.h"

namespace levin {

void Remnants::Set(TaskKey key, const BestPrograms& best_programs) {
  // A task's place in the indexes, and the library's entry for its solution.
  constexpr uint64_t kListedBytes = 1 << 10;
  constexpr uint64_t kEntryBytes = 2 << 10;
  uint64_t bytes = kListedBytes + (best_programs.best() == nullptr ? 0 : kEntryBytes);
  for (const Candidate& candidate : best_programs.Candidates())
    bytes += FootprintOf(candidate.program);
  Erase(key);
  bytes_ += by_task_[key] = bytes;
}

void Remnants::Erase(TaskKey key) {
  if (const auto counted = by_task_.extract(key)) bytes_ -= counted.mapped();
}

}  // namespace levin
