#include "scheduler/search/joint/group.h"

#include <algorithm>
#include <cmath>

namespace levin {

Type Group::type() const { return UnobservedType(*members.front().task); }

const Function* Group::observer() const {
  const Task& task = *members.front().task;
  return task.observed ? task.sketch->body().function().get() : nullptr;
}

uint32_t Group::DrawMember(Random& random) const {
  // A member whose program is this long is as likely as one with none.
  constexpr double kHopelessBits = 64;
  std::vector<double> totals;
  totals.reserve(members.size());
  for (const Member& member : members) {
    totals.push_back(std::pow(std::min(member.best_bits / kHopelessBits, 1.0), 3) +
                     (totals.empty() ? 0 : totals.back()));
  }
  return random.Weighted(totals);
}

bool CanJoinGroup(const Task& task) {
  return !task.sketch ||
         (task.observed && task.sketch->body().children()[0].kind() == Term::Kind::kHole);
}

}  // namespace levin
