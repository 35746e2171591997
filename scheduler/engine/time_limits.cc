#include "scheduler/engine/time_limits.h"

#include <algorithm>

namespace levin {

bool TimeLimits::MayReadOn() const {
  constexpr double kReadingFraction = 0.6;
  return Left(kReadingFraction).count() > 0;
}

void TimeLimits::ReserveFor(size_t problems) {
  constexpr Seconds kPerProblem(12e-6);
  reserve_ = kPerProblem * static_cast<double>(problems);
}

TimeLimits::Clock::time_point TimeLimits::NextLook(int threads) const {
  constexpr Seconds kShortestWait(0.002);
  return Clock::now() +
         std::chrono::ceil<Clock::duration>(std::max(Left(1, threads + 1), kShortestWait));
}

TimeLimits::Seconds TimeLimits::Left(double fraction, int cpus) const {
  Seconds left = std::chrono::hours(1);
  if (time_) left = std::min<Seconds>(left, *time_ * fraction - reserve_ - (Clock::now() - start_));
  if (cpu_time_)
    left = std::min<Seconds>(
        left, (*cpu_time_ * fraction - reserve_ - Seconds(pool_.CpuSeconds())) / cpus);
  return left;
}

}  // namespace levin
