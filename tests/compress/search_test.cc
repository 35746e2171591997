#include "compress/search.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <set>

#include "compress/argument.h"
#include "compress/library.h"
#include "tests/compress/random_corpus.h"

namespace levin::compress {
namespace {

// Tries every body that generalises some subtree, with no bound and no pruning.
class BruteForce {
 public:
  BruteForce(const Forest& forest, const SearchOptions& options)
      : original_(forest), forest_(forest), options_(options) {}

  Cost BestGain(const std::vector<Program>& programs) {
    std::set<NodeId> bodies;
    const Corpus corpus(forest_, programs);
    for (const NodeId root : corpus.roots()) {
      for (const Body& body : Generalise(root, 0, {})) bodies.insert(body.tree);
    }
    Cost best = 0;
    Forest small = original_;
    for (const NodeId body : bodies) {
      if (small.size() > 500) small = original_;  // A rewrite takes time in the size of its forest.
      Library library(small, programs);
      library.Add(Define(small, CopyInto(small, body)));
      best = std::max(best, library.stages().front().gain);
    }
    return best;
  }

 private:
  struct Body {
    NodeId tree;
    std::vector<int> passed;  // By parameter, of this tree and all to its left.
  };

  NodeId CopyInto(Forest& target, NodeId id) const {
    const Node& node = forest_[id];
    if (id < original_.size()) return id;
    if (node.kind == Kind::kHole) return target.Hole(static_cast<int>(node.left), node.free);
    const NodeId left = CopyInto(target, node.left);
    return node.kind == Kind::kLambda ? target.Lambda(left)
                                      : target.Apply(left, CopyInto(target, node.right));
  }

  std::vector<Body> Generalise(NodeId id, int depth, const std::vector<int>& passed) {
    const Node node = forest_[id];
    std::vector<Body> bodies = Holes(node, depth, passed);
    if (node.IsLeaf()) {
      if ((node.free & ~BoundVariables(depth)) == 0) bodies.push_back({id, passed});
    } else if (node.kind == Kind::kLambda) {
      for (const Body& inner : Generalise(node.left, depth + 1, passed)) {
        bodies.push_back({forest_.Lambda(inner.tree), inner.passed});
      }
    } else {
      for (const Body& left : Generalise(node.left, depth, passed)) {
        for (const Body& right : Generalise(node.right, depth, left.passed)) {
          bodies.push_back({forest_.Apply(left.tree, right.tree), right.passed});
        }
      }
    }
    return bodies;
  }

  std::vector<Body> Holes(const Node& node, int depth, const std::vector<int>& passed) {
    std::vector<Body> holes;
    const VariableSet all = options_.higher_order ? BoundVariables(depth) : 0;
    for (VariableSet set = 0; set <= all; ++set) {
      if (!Fits(node, {.depth = depth, .passed = set})) continue;
      const int arity = static_cast<int>(passed.size());
      for (int i = 0; i < arity; ++i) {
        if (passed[i] == std::popcount(set)) holes.push_back({forest_.Hole(i, set), passed});
      }
      if (arity == options_.max_arity) continue;
      holes.push_back({forest_.Hole(arity, set), passed});
      holes.back().passed.push_back(std::popcount(set));
    }
    return holes;
  }

  const Forest& original_;
  Forest forest_;
  const SearchOptions& options_;
};

TEST(SearchTest, EqualsBruteForceOnTinyCorpora) {
  int with_gain = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Forest forest;
    std::vector<Program> programs = RandomCorpus(forest, seed).Programs(14, 4, 1 + seed % 2);
    const int leaves = seed % 8 == 1 ? 5 : 4;
    std::erase_if(programs,
                  [&](Program program) { return forest[program.tree].cost / 100 > leaves; });
    SearchOptions options;
    options.max_arity = static_cast<int>(seed % 7 == 0 ? 3 : seed % 3);
    options.higher_order = seed % 5 != 0;
    KnownBounds bounds;
    const Cost gain = FindBestAbstraction(forest, programs, options, {}, bounds).gain;
    EXPECT_EQ(gain, BruteForce(forest, options).BestGain(programs));
    with_gain += static_cast<int>(gain > 0);
  }
  EXPECT_GT(with_gain, 70);
}

TEST(SearchTest, PredictsTheRealGainAndKnownBoundsChangeNothing) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Forest forest;
    // Two families with no symbol in common, so that each rewrite leaves some bounds valid.
    std::vector<Program> programs = RandomCorpus(forest, seed).Programs(100, 12, 1 + seed % 2);
    for (const Program program : RandomCorpus(forest, seed).Programs(100, 12)) {
      programs.push_back({.tree = program.tree, .task = program.task + 100});
    }
    Library library(forest, programs);
    KnownBounds kept;
    for (int round = 0; round < 4; ++round) {
      KnownBounds fresh;
      const SearchResult found = FindBestAbstraction(forest, library.programs(), {}, {}, kept);
      ASSERT_TRUE(found.body);
      EXPECT_EQ(found.body, FindBestAbstraction(forest, library.programs(), {}, {}, fresh).body);
      library.Add(Define(forest, *found.body));
      EXPECT_EQ(library.stages().back().gain, found.gain);
    }
    EXPECT_FALSE(kept.empty());
  }
}

}  // namespace
}  // namespace levin::compress
