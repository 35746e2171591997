#include "scheduler/work/job.h"

#include <algorithm>
#include <utility>

#include "scheduler/work/budget.h"

namespace levin {

bool Outcome::Settles(const Job& job) const {
  return job.ends_when_trusted &&
         std::ranges::any_of(found, [](const Candidate& one) { return one.verdict.trusted; });
}

void Outcome::Append(Outcome later) {
  for (Candidate& candidate : later.found) {
    if (std::ranges::find(found, candidate.program, &Candidate::program) == found.end()) {
      found.push_back(std::move(candidate));
    }
  }
  std::ranges::move(later.found_for, std::back_inserter(found_for));
  counterexamples.insert(counterexamples.end(), later.counterexamples.begin(),
                         later.counterexamples.end());
  steps = budget::SaturatingAdd(steps, later.steps);
  cpu_seconds += later.cpu_seconds;
  AddCounts(later.rules, rules);
  if (later.searched_bits)
    searched_bits = std::min(*later.searched_bits, searched_bits.value_or(UINT32_MAX));
  stopped = stopped || later.stopped;
  finished.insert(finished.end(), later.finished.begin(), later.finished.end());
  finished_steps = budget::SaturatingAdd(finished_steps, later.finished_steps);
}

}  // namespace levin
