#include "scheduler/engine/snapshot.h"

#include <algorithm>

#include "interpreter/printer.h"
#include "scheduler/judge/verdict.h"
#include "scheduler/search/obstacle.h"

namespace levin {

std::string_view ToString(Status status) {
  constexpr std::array<std::string_view, kStatuses.size()> kNames = {
      "solved", "overfit", "approximate", "unsolved", "invalid"};
  return kNames[static_cast<size_t>(status)];
}

std::optional<Status> ParseStatus(std::string_view text) {
  for (const Status status : kStatuses) {
    if (ToString(status) == text) return status;
  }
  return std::nullopt;
}

const ProblemView* Snapshot::Find(std::string_view id) const {
  const auto found = std::ranges::lower_bound(problems, id, {}, &ProblemView::id);
  return found != problems.end() && (*found)->id() == id ? found->get() : nullptr;
}

std::vector<const ProblemView*> Snapshot::ProblemsOf(std::span<const TaskKey> keys) const {
  std::vector<TaskKey> sorted(keys.begin(), keys.end());
  std::ranges::sort(sorted);
  std::vector<const ProblemView*> found;
  for (const auto& view : problems) {
    if (view->problem->task && std::ranges::binary_search(sorted, view->key)) {
      found.push_back(view.get());
    }
  }
  return found;
}

std::string Snapshot::Text(const ProblemView& view, const Term& program) const {
  return Print(program, scope(), view.task().type);
}

std::optional<std::string> Snapshot::Obstacle(const ProblemView& view) const {
  if (view.status != Status::kUnsolved) return std::nullopt;
  return FindObstacle(view.task(), settings->vocabulary);
}

}  // namespace levin
