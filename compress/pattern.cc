#include "compress/pattern.h"

#include <algorithm>

namespace levin::compress {
namespace {

// Builds the first subtree in `choices`, and removes its choices from the front.
NodeId BuildSubtree(Forest& forest, std::span<const Choice>& choices) {
  const Choice choice = choices.front();
  choices = choices.subspan(1);
  if (choice.kind == Kind::kHole) return forest.Hole(static_cast<int>(choice.value), choice.passed);
  if (choice.kind < Kind::kApply) return choice.value;
  const NodeId first = BuildSubtree(forest, choices);
  if (choice.kind == Kind::kLambda) return forest.Lambda(first, choice.traits, choice.value);
  const NodeId second = BuildSubtree(forest, choices);
  return choice.right_first ? forest.Apply(second, first, choice.traits)
                            : forest.Apply(first, second, choice.traits);
}

// Numbers parameters from left to right. `seen` holds their old numbers in the new order.
NodeId NumberInReadingOrder(Forest& forest, NodeId id, std::vector<std::uint32_t>& seen) {
  const Node node = forest[id];
  if (!node.has_holes) return id;
  if (node.kind != Kind::kHole) {
    return forest.MapChildren(
        id, [&](NodeId child) { return NumberInReadingOrder(forest, child, seen); });
  }
  const auto number = std::ranges::find(seen, node.left) - seen.begin();
  if (number == std::ssize(seen)) seen.push_back(node.left);
  return forest.Hole(static_cast<int>(number), node.free);
}

}  // namespace

std::uint64_t HashAfter(std::uint64_t hash, const Choice& choice) {
  const std::uint64_t label = (std::uint64_t{choice.value} << 24) | (choice.traits << 16U) |
                              (static_cast<unsigned>(choice.kind) << 8U) |
                              static_cast<unsigned>(choice.right_first);
  return Mix(Mix(hash, label), choice.passed);
}

void Pattern::Push(const Choice& choice) {
  Site gap = gaps_.back();
  gaps_.pop_back();
  undo_.push_back({.gap = gap,
                   .other_gaps = gaps_.size(),
                   .parameters = parameters_.size(),
                   .cost = cost_,
                   .hash = HashAfter(hash(), choice)});
  choices_.push_back(choice);
  const Node node{.kind = choice.kind, .traits = choice.traits};
  switch (choice.kind) {
    case Kind::kSymbol:
    case Kind::kVariable:
      cost_ += forest_[choice.value].cost;
      break;
    case Kind::kHole:
      cost_ += forest_.HoleCost(choice.passed);
      gap.passed = choice.passed;
      if (choice.value == parameters_.size()) parameters_.push_back(gap);
      break;
    case Kind::kApply:
      cost_ += forest_.costs().application;
      gaps_.push_back(choice.right_first ? LeftSite(forest_, node, gap) : RightSite(node, gap));
      gaps_.push_back(choice.right_first ? RightSite(node, gap) : LeftSite(forest_, node, gap));
      break;
    case Kind::kLambda:
      cost_ += forest_.costs().lambda;
      gaps_.push_back(LeftSite(forest_, node, gap));
      break;
  }
}

void Pattern::Pop() {
  const Undo& undo = undo_.back();
  gaps_.resize(undo.other_gaps);
  gaps_.push_back(undo.gap);
  parameters_.resize(undo.parameters);
  cost_ = undo.cost;
  undo_.pop_back();
  choices_.pop_back();
}

NodeId BuildBody(Forest& forest, std::span<const Choice> choices) {
  std::vector<std::uint32_t> seen;
  return NumberInReadingOrder(forest, BuildSubtree(forest, choices), seen);
}

}  // namespace levin::compress
