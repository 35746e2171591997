#include "scheduler/search/step_meter.h"

#include <bit>

#include "scheduler/search/tuning.h"

namespace levin::search {
namespace {

constexpr uint64_t kStepsBetweenCheckpoints = uint64_t{1} << 18;
// Keeps sums of steps from overflowing, and one evaluation from delaying a checkpoint for long.
constexpr uint64_t kMostSteps = uint64_t{1} << 62;
constexpr uint64_t kMostStepsForFuel = uint64_t{1} << 36;

int64_t Doublings(uint64_t steps) {
  return std::max<int64_t>(static_cast<int64_t>(std::bit_width(steps)) - 12, 4);
}

// Values far larger than the examples are seldom on the way to them, and are dear to make.
Machine MachineFor(const StepMeter::Limits& limits) {
  const size_t longest = (4 + (Doublings(limits.attempt_steps) / 4)) * (limits.example_weight + 12);
  const size_t most = std::clamp<size_t>(limits.table_bytes / sizeof(Value), 1 << 17, 1 << 20);
  return Machine(std::clamp<size_t>(64 * longest, size_t{1} << 15, most), longest);
}

}  // namespace

StepMeter::StepMeter(const Limits& limits, const Checkpoint& checkpoint)
    : machine_(MachineFor(limits)),
      checkpoint_(checkpoint),
      next_checkpoint_(kStepsBetweenCheckpoints),
      attempt_steps_(std::min(limits.attempt_steps, kMostStepsForFuel)),
      table_quota_(limits.table_bytes),
      without_(limits.without),
      rule_counts_(Rules().size()) {
  const int64_t doublings = Doublings(limits.attempt_steps);
  least_fuel_ = (16 + (2 * static_cast<int64_t>(limits.example_weight))) * doublings;
  probe_count_ = std::min<size_t>(kProbes - 12 + doublings, 40);
  SetDeadline(std::min(limits.steps, kMostSteps));
}

void StepMeter::Count(const Rule& rule, RuleCount count) {
  RuleCount& total = rule_counts_[&rule - Rules().data()];
  total.steps += count.steps;
  total.goals_met += count.goals_met;
  counted_steps_ += count.steps;
}

bool StepMeter::Look() {
  if (steps_ >= next_checkpoint_ && !stopped_) {
    next_checkpoint_ = steps_ + kStepsBetweenCheckpoints;
    stopped_ = !checkpoint_();
    SetScratch(scratch_bytes_);
  }
  return !exhausted();
}

}  // namespace levin::search
