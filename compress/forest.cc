#include "compress/forest.h"

#include <algorithm>
#include <bit>

namespace levin::compress {
namespace {

std::uint32_t Shape(Kind kind, std::uint64_t left, std::uint64_t right) {
  return static_cast<std::uint32_t>(Mix(static_cast<std::uint64_t>(kind), (left << 32) | right));
}

}  // namespace

std::vector<int> OutermostFirst(VariableSet variables) {
  std::vector<int> indices;
  for (; variables != 0; variables &= variables - 1) indices.push_back(std::countr_zero(variables));
  std::ranges::reverse(indices);
  return indices;
}

Forest::Forest(const CostModel& costs, Calls calls)
    : costs_(costs), calls_(calls), cheapest_leaf_(std::min(costs.variable, costs.parameter)) {}

NodeId Forest::NewSymbol(int cost, Traits traits) {
  cheapest_leaf_ = std::min(cheapest_leaf_, cost);
  const std::uint32_t number = symbols_++;
  return Intern({.kind = Kind::kSymbol,
                 .traits = traits,
                 .left = number,
                 .cost = cost,
                 .shape = Shape(Kind::kSymbol, number, 0)});
}

NodeId Forest::Variable(int index, NodeId tag) {
  return Intern({.kind = Kind::kVariable,
                 .left = static_cast<std::uint32_t>(index),
                 .right = tag,
                 .cost = costs_.variable,
                 .free = VariableSet{1} << index,
                 .shape = Shape(Kind::kVariable, 0, 0)});
}

NodeId Forest::Hole(int parameter, VariableSet passed) {
  return Intern({.kind = Kind::kHole,
                 .has_holes = true,
                 .left = static_cast<std::uint32_t>(parameter),
                 .cost = HoleCost(passed),
                 .free = passed,
                 .shape = Shape(Kind::kHole, parameter, 0)});
}

NodeId Forest::Apply(NodeId function, NodeId argument, Traits traits) {
  const Node& left = nodes_[function];
  const Node& right = nodes_[argument];
  return Intern({.kind = Kind::kApply,
                 .traits = traits,
                 .has_holes = left.has_holes || right.has_holes,
                 .left = function,
                 .right = argument,
                 .cost = left.cost + right.cost + costs_.application,
                 .free = left.free | right.free,
                 .shape = Shape(Kind::kApply, left.shape, right.shape)});
}

NodeId Forest::Lambda(NodeId body, Traits traits, NodeId tag) {
  const Node& inner = nodes_[body];
  return Intern({.kind = Kind::kLambda,
                 .traits = traits,
                 .has_holes = inner.has_holes,
                 .left = body,
                 .right = tag,
                 .cost = inner.cost + costs_.lambda,
                 .free = inner.free >> 1,
                 .shape = Shape(Kind::kLambda, inner.shape, 0)});
}

int Forest::HoleCost(VariableSet passed) const {
  return costs_.parameter + CountVariables(passed) * (costs_.variable + costs_.application);
}

NodeId Forest::Intern(const Node& node) {
  const std::uint64_t label = (std::uint64_t{node.left} << 16) | (std::uint64_t{node.traits} << 8) |
                              static_cast<std::uint64_t>(node.kind);
  const std::uint64_t rest = node.kind == Kind::kHole ? node.free : node.right;
  const auto [entry, added] = ids_.try_emplace({label, rest}, static_cast<NodeId>(nodes_.size()));
  if (added) nodes_.push_back(node);
  return entry->second;
}

}  // namespace levin::compress
