#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "interpreter/task.h"
#include "scheduler/learning/best_programs.h"
#include "scheduler/work/budget.h"

namespace levin {

// Learns, from how a run's attempts turn out, which tasks another doubling is likely to solve.
//
// Tasks are grouped by type, and by how many examples their best guess gets right. A group is as
// promising as the ratio of its successes to those that its attempts would have had at the whole
// bank's rate for each level.
class Prospects {
 public:
  // The groups that a task is in.
  using Groups = std::array<uint64_t, 2>;
  static Groups GroupsOf(const Task& task, const BestPrograms& best_programs);

  // Requires level < budget::kLevels.
  void Record(const Groups& groups, uint32_t level, bool solved);
  // The chance of success, as a multiple of that of the average task.
  double Gain(const Groups& groups) const;

 private:
  struct Tally {
    double attempts = 0;
    double successes = 0;
  };
  struct Group {
    std::map<uint32_t, double> attempts;  // By level.
    double successes = 0;
  };

  std::array<Tally, budget::kLevels> levels_ = {};
  std::map<uint64_t, Group> groups_;
};

}  // namespace levin
