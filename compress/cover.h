#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compress/corpus.h"

namespace levin::compress {

// Chooses, among the matches of one pattern, those that save most. Matches can overlap, and one
// can lie in an argument that another drops as a repeat, so their savings do not simply add up.
// The search scores patterns with this class and the rewriter follows its choices, which is why a
// reported gain is the real one. One instance serves many patterns in turn, on one thread.
class Cover {
 public:
  explicit Cover(const Corpus& corpus);

  // Forgets all matches.
  void Clear();

  // Adds a match whose call, on its own, costs `saving` less than the subtree at `root`. The
  // subtrees that become its `arguments` must stay in place until Clear.
  void Add(NodeId root, std::int32_t saving, std::span<const NodeId> arguments);

  // What the best choice saves if every program counts, and if only each task's cheapest does.
  Cost SavingOverPrograms();
  Cost SavingOverTasks();

  // What the best choice saves within one subtree.
  std::int32_t SavingIn(NodeId id);

  // Whether the best choice for a subtree replaces the subtree itself.
  bool Replaces(NodeId id);
  [[nodiscard]] std::span<const NodeId> ArgumentsAt(NodeId root) const {
    return matches_[entries_[root].match].arguments;
  }

  // How many subtrees have been looked at since Clear.
  [[nodiscard]] std::size_t visits() const { return visited_.size(); }

 private:
  static constexpr std::uint32_t kNoMatch = ~std::uint32_t{0};
  static constexpr std::int32_t kUnknown = -1;

  struct Match {
    NodeId root;
    std::int32_t saving;
    std::span<const NodeId> arguments;
  };
  struct Entry {
    std::uint32_t match = kNoMatch;
    std::int32_t saving = kUnknown;
  };

  std::int32_t SavingInChildren(NodeId id);

  const Corpus& corpus_;
  Cost total_cost_;
  std::vector<Match> matches_;
  std::int32_t smallest_match_ = kMaxTreeCost;
  std::vector<Entry> entries_;  // By node id.
  std::vector<NodeId> visited_;
};

}  // namespace levin::compress
