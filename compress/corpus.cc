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
  for (NodeId id = id_limit(); id-- > 0;) {
    if (occurrences_[id] == 0) continue;
    const Node& node = forest[id];
    if (node.IsLeaf()) continue;
    occurrences_[node.left] += occurrences_[id];
    if (node.kind == Kind::kApply) occurrences_[node.right] += occurrences_[id];
    // A strict call gives data, and may fail where a lambda could not.
    const bool replaceable = node.kind == Kind::kApply || forest.calls() != Calls::kStrict;
    if (replaceable && node.IsDetachable()) roots_.push_back(id);
  }
  std::ranges::reverse(roots_);
}

}  // namespace levin::compress
