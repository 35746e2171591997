#pragma once

#include <cstdint>
#include <functional>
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
  // Runs the share with that number.
  using Prepared = std::function<Outcome(size_t share, const Checkpoint&)>;

  template <typename AnyAttempt, typename Judging>
  Outcome Prepare(const Assignment& assignment, std::shared_ptr<AnyAttempt> attempt,
                  const Judging& judged, const Checkpoint& checkpoint);
  Outcome Prepare(const Assignment& assignment, const Checkpoint& checkpoint);
  Outcome RunShare(const Assignment& assignment, const Checkpoint& checkpoint);

  std::mutex mutex_;
  absl::flat_hash_map<uint64_t, Prepared> prepared_;
};

}  // namespace levin
