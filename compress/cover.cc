#include "compress/cover.h"

#include <algorithm>

namespace levin::compress {

Cover::Cover(const Corpus& corpus)
    : corpus_(corpus),
      total_cost_(TotalCost(corpus.forest(), corpus.programs())),
      entries_(corpus.id_limit()) {}

void Cover::Clear() {
  for (const Match& match : matches_) entries_[match.root] = {};
  for (const NodeId id : visited_) entries_[id] = {};
  matches_.clear();
  visited_.clear();
  smallest_match_ = kMaxTreeCost;
}

void Cover::Add(NodeId root, std::int32_t saving, std::span<const NodeId> arguments) {
  entries_[root].match = static_cast<std::uint32_t>(matches_.size());
  matches_.push_back({.root = root, .saving = saving, .arguments = arguments});
  smallest_match_ = std::min(smallest_match_, corpus_.forest()[root].cost);
}

Cost Cover::SavingOverPrograms() {
  // A subtree saves what its children do, plus something if it is replaced. So the total is the
  // sum of those additions over all occurrences, and nothing above a match need be visited.
  Cost total = 0;
  for (const Match& match : matches_) {
    total += Cost{corpus_.occurrences(match.root)} *
             (SavingIn(match.root) - SavingInChildren(match.root));
  }
  return total;
}

Cost Cover::SavingOverTasks() {
  if (!corpus_.has_alternatives()) return SavingOverPrograms();
  return total_cost_ - SumOfCheapest(corpus_.programs(), [&](NodeId tree) {
           return Cost{corpus_.forest()[tree].cost} - SavingIn(tree);
         });
}

std::int32_t Cover::SavingIn(NodeId id) {
  if (corpus_.forest()[id].cost < smallest_match_) return 0;
  Entry& entry = entries_[id];
  if (entry.saving != kUnknown) return entry.saving;
  visited_.push_back(id);
  entry.saving = SavingInChildren(id);
  if (entry.match != kNoMatch) {
    const Match& match = matches_[entry.match];
    std::int32_t replaced = match.saving;
    for (const NodeId argument : match.arguments) replaced += SavingIn(argument);
    entry.saving = std::max(entry.saving, replaced);
  }
  return entry.saving;
}

bool Cover::Replaces(NodeId id) { return SavingIn(id) > SavingInChildren(id); }

std::int32_t Cover::SavingInChildren(NodeId id) {
  const Node& node = corpus_.forest()[id];
  if (node.IsLeaf()) return 0;
  return SavingIn(node.left) + (node.kind == Kind::kApply ? SavingIn(node.right) : 0);
}

}  // namespace levin::compress
