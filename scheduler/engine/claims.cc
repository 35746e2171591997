#include "scheduler/engine/claims.h"

#include <algorithm>
#include <cmath>

#include "scheduler/work/budget.h"

namespace levin {

void Claims::SetGain(TaskClaim& claim, double gain) {
  // Gains are kept as whole numbers, so that sums of them are exact.
  constexpr double kUnitGain = 256;
  if (claim.gain != 0) --hopeful_tasks_;
  total_gain_ -= claim.gain;
  claim.gain = static_cast<uint64_t>(std::ceil(gain * kUnitGain));
  total_gain_ += claim.gain;
  if (claim.gain != 0) ++hopeful_tasks_;
}

std::optional<TaskKey> Claims::Welcome(TaskKey key) {
  newcomers_.push_back(key);
  if (newcomers_.size() <= budget::kNewcomers) return std::nullopt;
  const TaskKey oldest = newcomers_.front();
  newcomers_.pop_front();
  return oldest;
}

Ticket Claims::TicketFor(TaskKey key, const TaskClaim& claim, Pass pass, uint64_t cost) const {
  double weight = std::exp2(claim.priority) * std::max(claim.doubt, budget::kLeastDoubtWeight);
  if (claim.gain != 0) {
    const double relative_gain =
        static_cast<double>(claim.gain * hopeful_tasks_) / static_cast<double>(total_gain_);
    weight *= std::lerp(relative_gain, 1, budget::kEvenFraction);
  }
  if (pass == Pass::kDeep && cost <= budget::kNewcomerSteps &&
      std::ranges::count(newcomers_, key) > 0) {
    weight *= budget::kNewcomerWeight;
  }
  const double wait = std::clamp(static_cast<double>(cost) / weight, 1.0, 0x1p63);
  return {static_cast<uint64_t>(wait), pass, key};
}

}  // namespace levin
