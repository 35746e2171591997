#include "compress/corpus.h"

#include <algorithm>
#include <bit>

namespace levin::compress {

Cost TotalCost(const Forest& forest, std::span<const Program> programs) {
  return SumOfCheapest(programs, [&](NodeId tree) { return Cost{forest[tree].cost}; });
}

Corpus::Corpus(const Forest& forest, std::span<const Program> programs)
    : forest_(forest),
      programs_(programs),
      has_alternatives_(std::ranges::adjacent_find(programs, {}, &Program::task) != programs.end()),
      occurrences_(forest.size()) {
  // The forest may be far larger than the programs, so its unused nodes are skipped a word at a
  // time.
  std::vector<std::uint64_t> reached(id_limit() / 64 + 1);
  const auto reach = [&](NodeId id, std::uint32_t count) {
    occurrences_[id] += count;
    reached[id / 64] |= std::uint64_t{1} << id % 64;
  };
  for (const Program& program : programs) reach(program.tree, 1);
  const bool eta_long = forest.calls() == Calls::kEtaLong;
  std::vector<bool> is_function(eta_long ? id_limit() : 0);
  while (!reached.empty()) {
    if (reached.back() == 0) {
      reached.pop_back();
      continue;
    }
    const auto id = static_cast<NodeId>(64 * reached.size() - 1 - std::countl_zero(reached.back()));
    reached.back() ^= std::bit_floor(reached.back());
    const Node& node = forest[id];
    if (node.IsLeaf()) continue;
    reach(node.left, occurrences_[id]);
    if (node.kind == Kind::kApply) reach(node.right, occurrences_[id]);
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
