#pragma once

#include <cstdint>
#include <memory>
#include <mutex>

#include "absl/container/flat_hash_map.h"
#include "scheduler/work/job.h"

namespace levin {

// Carries out assignments, and holds the attempts that this process has prepared. Thread-safe.
class Executor {
 public:
  // Searches and judges. A kShare requires that its attempt's kPrepare was finished here. The
  // checkpoint may call this again; that time is not charged twice.
  Outcome Run(const Assignment& assignment, const Checkpoint& checkpoint);

  // Frees an attempt's tables, if they are here. Requires that no part of it is running.
  void Release(uint64_t attempt);

 private:
  Outcome Prepare(const Assignment& assignment, const Checkpoint& checkpoint);
  Outcome RunShare(const Assignment& assignment, const Checkpoint& checkpoint);

  std::mutex mutex_;
  absl::flat_hash_map<uint64_t, std::unique_ptr<const Attempt>> prepared_;
};

}  // namespace levin
