#pragma once

#include <random>
#include <vector>

#include "compress/corpus.h"
#include "compress/forest.h"

namespace levin::compress {

// Seeded programs over a few symbols. They reuse shapes, so that there is something to find, and
// have free variables, redexes and repeats.
class RandomCorpus {
 public:
  RandomCorpus(Forest& forest, unsigned seed) : forest_(forest), random_(seed) {
    for (int i = 0; i < 3; ++i) symbols_.push_back(forest.NewSymbol(100));
  }

  // A task has up to `alternatives` programs.
  std::vector<Program> Programs(int count, int leaves, unsigned alternatives = 1) {
    const std::vector<NodeId> templates = {Tree(leaves, 0), Tree(leaves, 0)};
    std::vector<Program> programs;
    std::uint32_t task = 0;
    for (int i = 0; i < count; ++i) {
      if (Below(alternatives) == 0) ++task;
      programs.push_back({.tree = Vary(templates[Below(2)], 0), .task = task});
    }
    return programs;
  }

 private:
  unsigned Below(unsigned bound) { return random_() % bound; }

  NodeId Tree(int leaves, int depth) {
    if (depth < 2 && Below(5) == 0) return forest_.Lambda(Tree(leaves, depth + 1));
    if (leaves == 1) {
      const bool variable = Below(depth == 0 ? 10 : 2) == 0;
      return variable ? forest_.Variable(static_cast<int>(Below(depth + 1))) : symbols_[Below(3)];
    }
    const int left = 1 + static_cast<int>(Below(leaves - 1));
    const NodeId function = Tree(left, depth);
    return forest_.Apply(function, Tree(leaves - left, depth));
  }

  NodeId Vary(NodeId id, int depth) {
    if (forest_[id].IsLeaf()) return Below(4) == 0 ? Tree(Below(3) == 0 ? 2 : 1, depth) : id;
    if (forest_[id].kind == Kind::kLambda) ++depth;
    return forest_.MapChildren(id, [&](NodeId child) { return Vary(child, depth); });
  }

  Forest& forest_;
  std::mt19937 random_;
  std::vector<NodeId> symbols_;
};

}  // namespace levin::compress
