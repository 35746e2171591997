#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>

#include "scheduler/work/job.h"

namespace levin {

// One task's claim on effort.
struct TaskClaim {
  int priority = 0;
  // As Claims::SetGain has left it.
  uint64_t gain = 0;
  // The chance that its exact program is wrong, or 1 if it has none.
  double doubt = 1;
};

// Weighs the tasks against each other, and so gives their jobs places in the line.
class Claims {
 public:
  // `gain` is as from Prospects, or 0 for a task that does not hope for a program.
  void SetGain(TaskClaim& claim, double gain);
  // Gives a task a head start. Returns any that has lost its own.
  std::optional<TaskKey> Welcome(TaskKey key);

  // For a job that waits as if it had `cost` steps, in a task of average weight.
  Ticket TicketFor(TaskKey key, const TaskClaim& claim, Pass pass, uint64_t cost) const;

 private:
  // The sum of the gains, and how many tasks have one.
  uint64_t total_gain_ = 0;
  size_t hopeful_tasks_ = 0;
  std::deque<TaskKey> newcomers_;
};

}  // namespace levin
