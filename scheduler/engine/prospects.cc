#include "scheduler/engine/prospects.h"

#include <cassert>

namespace levin {
namespace {

// Each group starts as if it had had this many successes, at the average rate.
constexpr double kPriorSuccesses = 2;
constexpr uint64_t kDegreesOfFit = 4;

}  // namespace

Prospects::Groups Prospects::GroupsOf(const Task& task, const BestPrograms& best_programs) {
  const auto guesses = best_programs.Candidates();
  const uint64_t all = task.examples.size();
  const uint64_t right = guesses.empty() ? 0 : all - guesses.front().verdict.misses.size();
  return {task.type.hash(), (right * kDegreesOfFit + all - 1) / all};
}

void Prospects::Record(const Groups& groups, uint32_t level, bool solved) {
  assert(level < budget::kLevels);
  const double success = solved ? 1 : 0;
  levels_[level].attempts += 1;
  levels_[level].successes += success;
  for (const uint64_t key : groups) {
    Group& group = groups_[key];
    group.attempts[level] += 1;
    group.successes += success;
  }
}

double Prospects::Gain(const Groups& groups) const {
  double gain = 1;
  for (const uint64_t key : groups) {
    const auto group = groups_.find(key);
    if (group == groups_.end()) continue;
    double expected = 0;
    for (const auto& [level, attempts] : group->second.attempts) {
      expected += attempts * levels_[level].successes / levels_[level].attempts;
    }
    gain *= (group->second.successes + kPriorSuccesses) / (expected + kPriorSuccesses);
  }
  return gain;
}

}  // namespace levin
