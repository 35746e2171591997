#include "compress/corpus.h"

#include <algorithm>

namespace levin::compress {

Cost TotalCost(const Forest& forest, std::span<const Program> programs) {
  return SumOfCheapest(programs, [&](NodeId tree) { return Cost{forest[tree].cost}; });
}

Corpus::Corpus(const Forest& forest, std::span<const Program> programs)
    : forest_(forest),
      programs_(programs),
      has_alternatives_(std::ranges::adjacent_find(programs, {}, &Program::task) != programs.end()),
      occurrences_(forest.size()) {
  for (const Program& program : programs) ++occurrences_[program.tree];
  const bool eta_long = forest.calls() == Calls::kEtaLong;
  std::vector<bool> is_function(eta_long ? id_limit() : 0);
  for (NodeId id = id_limit(); id-- > 0;) {
    if (occurrences_[id] == 0) continue;
    const Node& node = forest[id];
    if (node.IsLeaf()) continue;
    occurrences_[node.left] += occurrences_[id];
    if (node.kind == Kind::kApply) occurrences_[node.right] += occurrences_[id];
    if (eta_long && node.kind == Kind::kApply) is_function[node.left] = true;
    // The other calls give data, and a strict one may fail where a lambda could not.
    const bool replaceable = forest.calls() == Calls::kBySubstitution ||
                             (node.kind == Kind::kApply && !(eta_long && is_function[id]));
    if (replaceable && node.IsDetachable()) roots_.push_back(id);
  }
  std::ranges::reverse(roots_);
}

std::vector<std::uint32_t> Corpus::SoleTasks() const {
  constexpr std::uint32_t kNoTask = kSeveralTasks - 1;
  std::vector<std::uint32_t> tasks(id_limit(), kNoTask);
  const auto note = [&](NodeId id, std::uint32_t task) {
    tasks[id] = tasks[id] == kNoTask || tasks[id] == task ? task : kSeveralTasks;
  };
  for (const Program& program : programs_) note(program.tree, program.task);
  for (NodeId id = id_limit(); id-- > 0;) {
    if (occurrences_[id] == 0 || forest_[id].IsLeaf()) continue;
    note(forest_[id].left, tasks[id]);
    if (forest_[id].kind == Kind::kApply) note(forest_[id].right, tasks[id]);
  }
  return tasks;
}

}  // namespace levin::compress
