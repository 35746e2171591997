#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "interpreter/machine.h"
#include "scheduler/search/attempt.h"

namespace levin::search {

// One thread's part in an attempt: where it evaluates, and its account of steps and memory.
class StepMeter {
 public:
  struct Limits {
    // What this meter may spend.
    uint64_t steps;
    size_t table_bytes;
    // The whole attempt's budget, and the size of an example. They set each candidate's limit.
    uint64_t attempt_steps;
    size_t example_weight;
    RuleSet without = 0;
  };

  StepMeter(const Limits& limits, const Checkpoint& checkpoint);

  Machine& machine() { return machine_; }
  const Checkpoint& checkpoint() const { return checkpoint_; }

  // Spends steps. False means that the allowance is used up, and the caller should unwind.
  bool Charge(uint64_t steps) {
    steps_ += steps;
    return steps_ < next_look_ || Look();
  }
  bool exhausted() const { return steps_ >= deadline_ || halted_; }
  uint64_t steps() const { return steps_; }
  uint64_t remaining() const { return exhausted() ? 0 : deadline_ - steps_; }
  bool stopped() const { return stopped_; }

  // The steps that a candidate of this cost may take on one example. As in Levin search, it grows
  // with the budget and with the candidate's probability.
  int64_t FuelFor(int cost) const {
    return least_fuel_ + static_cast<int64_t>(attempt_steps_ >> std::min(8 + (cost / 3), 63));
  }

  // How many probes tell lambda bodies apart. Larger budgets make more bodies, and need more.
  size_t probe_count() const { return probe_count_; }

  // Evaluates `run` within `fuel`, and charges what it took. The next Charge notices an excess.
  template <typename Run>
  Value Evaluate(int64_t fuel, const Run& run) {
    machine_.Refuel(fuel);
    const Value value = run();
    steps_ += 1 + fuel - machine_.fuel();
    return machine_.Outcome(value);
  }

  void CountCandidate() { ++candidates_; }
  uint64_t candidates() const { return candidates_; }

  RuleSet without() const { return without_; }
  void Count(const Rule& rule, RuleCount count);
  const RuleCounts& rule_counts() const { return rule_counts_; }
  // The steps that are not in those counts.
  uint64_t uncounted_steps() const { return steps_ - counted_steps_; }

  // Accounts for tables.
  bool has_room(size_t for_bytes = 0) const { return table_bytes_ + for_bytes < table_quota_; }
  void Hold(size_t bytes) { table_bytes_ += bytes; }
  void Free(size_t bytes) { table_bytes_ -= bytes; }

  // Accounts for what rules keep as they work. While that is past its quota, the meter is
  // exhausted, so they unwind until it has been freed.
  size_t scratch_quota() const { return table_quota_ / 2; }
  void HoldScratch(size_t bytes) { SetScratch(scratch_bytes_ + bytes); }
  void FreeScratch(size_t bytes) { SetScratch(scratch_bytes_ - bytes); }

  // While one of these lives, the meter has only that fraction of its remaining steps.
  class Allowance {
   public:
    Allowance(StepMeter& meter, double fraction) : meter_(meter), outer_(meter.deadline_) {
      const auto steps = static_cast<uint64_t>(static_cast<double>(meter.remaining()) * fraction);
      meter.SetDeadline(std::min(outer_, meter.steps_ + steps));
    }
    Allowance(const Allowance&) = delete;
    Allowance& operator=(const Allowance&) = delete;
    ~Allowance() { meter_.SetDeadline(outer_); }

   private:
    StepMeter& meter_;
    uint64_t outer_;
  };

 private:
  // Calls the checkpoint if it is due.
  bool Look();
  void SetDeadline(uint64_t deadline) {
    deadline_ = deadline;
    next_look_ = halted_ ? 0 : std::min(deadline_, next_checkpoint_);
  }
  void SetScratch(size_t bytes) {
    scratch_bytes_ = bytes;
    halted_ = stopped_ || bytes > scratch_quota();
    SetDeadline(deadline_);
  }

  Machine machine_;
  const Checkpoint& checkpoint_;
  uint64_t steps_ = 0;
  uint64_t deadline_ = 0;
  uint64_t next_checkpoint_;
  uint64_t next_look_ = 0;
  uint64_t candidates_ = 0;
  uint64_t attempt_steps_;
  int64_t least_fuel_;
  size_t probe_count_;
  size_t table_bytes_ = 0;
  size_t table_quota_;
  size_t scratch_bytes_ = 0;
  RuleSet without_;
  RuleCounts rule_counts_;
  uint64_t counted_steps_ = 0;
  bool stopped_ = false;
  // Stopped, or out of scratch.
  bool halted_ = false;
};

}  // namespace levin::search
