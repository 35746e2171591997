#pragma once

#include <bit>
#include <optional>

#include "compress/forest.h"

// How the subtree under a hole becomes an argument of a call, and back.

namespace levin::compress {

// Where a hole lies in an abstraction's body. It fits in two registers, which the inner loops need.
struct Site {
  int depth = 0;             // How many of the body's lambdas enclose it.
  bool deferred = false;     // Whether running the body may skip it. Only for strict calls.
  std::int16_t applied = 0;  // How many more arguments the body gives it. Only for eta-long calls.
  VariableSet passed = 0;    // The variables of those lambdas that the parameter is applied to.
};

// The site of a child of `parent`, which lies at `site`.
inline Site LeftSite(const Forest& forest, const Node& parent, Site site) {
  if (parent.kind == Kind::kLambda) {
    return {.depth = site.depth + 1, .deferred = forest.calls() == Calls::kStrict};
  }
  if (forest.calls() == Calls::kEtaLong) ++site.applied;
  return site;
}
inline Site RightSite(const Node& parent, Site site) {
  return {.depth = site.depth, .deferred = site.deferred || (parent.traits & kLazy) != 0};
}

// Whether `node` can fill a hole at `site`: no variable escapes its binder, and nothing that may
// fail is evaluated where it was not before.
inline bool Fits(const Node& node, const Site& site) {
  if (!node.IsDetachable() || (node.free & BoundVariables(site.depth) & ~site.passed) != 0) {
    return false;
  }
  if (site.applied > 0 && std::countl_zero(node.free) < site.applied) return false;
  const bool may_fail = node.kind == Kind::kApply || (node.traits & kMayFail) != 0;
  return !may_fail || !site.deferred || site.passed != 0;
}

// What an argument adds to the cost of a call, on top of the subtree that it is made from.
inline int ArgumentOverhead(const Forest& forest, Site site) {
  const CostModel& costs = forest.costs();
  return costs.application + CountVariables(site.passed) * costs.lambda +
         site.applied * (costs.lambda + costs.application + costs.variable);
}

// The slow part of SameArgument.
bool SameOpenArgument(const Forest& forest, NodeId a, const Site& a_site, NodeId b,
                      const Site& b_site);

// Whether two subtrees give the same argument. Each fits its site, and the two sites pass equally
// many variables.
inline bool SameArgument(const Forest& forest, NodeId a, const Site& a_site, NodeId b,
                         const Site& b_site) {
  if (forest[b].free == 0 || (a_site.depth == b_site.depth && a_site.passed == b_site.passed)) {
    return a == b;
  }
  return forest[a].shape == forest[b].shape && SameOpenArgument(forest, a, a_site, b, b_site);
}

// The argument for a subtree that fits `site`: the subtree, in one lambda per passed variable,
// and one for each further argument.
NodeId ToArgument(Forest& forest, NodeId subtree, Site site);

// The inverse of ToArgument. Nothing if the further arguments are no longer just handed on.
std::optional<NodeId> FromArgument(Forest& forest, NodeId argument, Site site);

}  // namespace levin::compress
