#pragma once

#include <chrono>
#include <cstddef>
#include <optional>

#include "scheduler/work/pool.h"

namespace levin {

// Watches a run's limits on the clock, from its construction on, and on CPU time.
class TimeLimits {
 public:
  using Clock = std::chrono::steady_clock;
  using Limit = std::optional<std::chrono::milliseconds>;

  TimeLimits(Limit time, Limit cpu_time, const Pool& pool)
      : time_(time), cpu_time_(cpu_time), pool_(pool) {}

  // Whether there is time to read more files, given that all that is read must be taken in too.
  bool MayReadOn() const;
  // Keeps back the time that it takes to store, list and free a bank of this size.
  void ReserveFor(size_t problems);

  bool IsUp() const { return Left(1).count() <= 0; }
  // When to ask again, if so many threads are working.
  Clock::time_point NextLook(int threads) const;

 private:
  using Seconds = std::chrono::duration<double>;

  // Until this fraction of the nearer limit is used, at this many CPU seconds to a second.
  Seconds Left(double fraction, int cpus = 1) const;

  Clock::time_point start_ = Clock::now();
  Limit time_;
  Limit cpu_time_;
  const Pool& pool_;
  Seconds reserve_{0};
};

}  // namespace levin
