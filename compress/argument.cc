#include "compress/argument.h"

#include <bit>

#include "absl/functional/function_ref.h"

namespace levin::compress {
namespace {

// The index, within the argument's lambdas, of the variable that is `index` at the hole.
int IndexInArgument(int index, Site site) {
  return index < site.depth ? CountVariables(site.passed & BoundVariables(index))
                            : index - site.depth + CountVariables(site.passed);
}

int IndexAtHole(int index, Site site) {
  const int count = CountVariables(site.passed);
  if (index >= count) return index - count + site.depth;
  VariableSet rest = site.passed;
  for (; index > 0; --index) rest &= rest - 1;
  return std::countr_zero(rest);
}

using Renumbering = absl::FunctionRef<int(int)>;

// Renumbers those of `variables` that the innermost `inner` lambdas do not bind.
VariableSet RenumberSet(VariableSet variables, int inner, Renumbering renumber) {
  VariableSet result = variables & BoundVariables(inner);
  for (VariableSet rest = variables & ~result; rest != 0; rest &= rest - 1) {
    result |= VariableSet{1} << (inner + renumber(std::countr_zero(rest) - inner));
  }
  return result;
}

NodeId RenumberTree(Forest& forest, NodeId id, int inner, Renumbering renumber) {
  const Node node = forest[id];
  const VariableSet renumbered = RenumberSet(node.free, inner, renumber);
  if (renumbered == node.free) return id;  // Renumberings keep order, so nothing has moved.
  if (node.kind == Kind::kVariable) {
    return forest.Variable(std::countr_zero(renumbered), node.right);
  }
  if (node.kind == Kind::kHole) return forest.Hole(static_cast<int>(node.left), renumbered);
  if (node.kind == Kind::kLambda) ++inner;
  return forest.MapChildren(
      id, [&](NodeId child) { return RenumberTree(forest, child, inner, renumber); });
}

bool SameWhenRenumbered(const Forest& forest, NodeId a_id, Renumbering renumber_a, NodeId b_id,
                        Renumbering renumber_b, int inner) {
  const Node& a = forest[a_id];
  const Node& b = forest[b_id];
  if (RenumberSet(a.free, inner, renumber_a) != RenumberSet(b.free, inner, renumber_b)) {
    return false;
  }
  if (a.free == b.free) return a_id == b_id;
  if (a.kind != b.kind || a.traits != b.traits) return false;
  if (a.kind != Kind::kApply && a.right != b.right) return false;
  if (a.IsLeaf()) return true;  // Two variables, with the same new index.
  if (a.kind == Kind::kLambda) {
    return SameWhenRenumbered(forest, a.left, renumber_a, b.left, renumber_b, inner + 1);
  }
  return SameWhenRenumbered(forest, a.left, renumber_a, b.left, renumber_b, inner) &&
         SameWhenRenumbered(forest, a.right, renumber_a, b.right, renumber_b, inner);
}

NodeId EtaExpand(Forest& forest, NodeId id, int count) {
  id = RenumberTree(forest, id, 0, [&](int index) { return index + count; });
  for (int index = count; index-- > 0;) id = forest.Apply(id, forest.Variable(index));
  for (int i = 0; i < count; ++i) id = forest.Lambda(id);
  return id;
}

std::optional<NodeId> EtaReduce(Forest& forest, NodeId id, int count) {
  for (int i = 0; i < count; ++i, id = forest[id].left) {
    if (forest[id].kind != Kind::kLambda) return std::nullopt;
  }
  for (int index = 0; index < count; ++index, id = forest[id].left) {
    const NodeId variable = forest.Variable(index);
    if (forest[id].kind != Kind::kApply || forest[id].right != variable) return std::nullopt;
  }
  if ((forest[id].free & BoundVariables(count)) != 0) return std::nullopt;
  return RenumberTree(forest, id, 0, [&](int index) { return index - count; });
}

}  // namespace

bool SameOpenArgument(const Forest& forest, NodeId a, const Site& a_site, NodeId b,
                      const Site& b_site) {
  return SameWhenRenumbered(
      forest, a, [&](int index) { return IndexInArgument(index, a_site); }, b,
      [&](int index) { return IndexInArgument(index, b_site); }, 0);
}

NodeId ToArgument(Forest& forest, NodeId subtree, Site site) {
  subtree = EtaExpand(forest, subtree, site.applied);
  NodeId argument =
      RenumberTree(forest, subtree, 0, [&](int index) { return IndexInArgument(index, site); });
  const Traits inner_traits = forest.calls() == Calls::kStrict ? kSealed | kFragment : kSealed;
  for (int left = CountVariables(site.passed); left > 0; --left) {
    argument = forest.Lambda(argument, left > 1 ? inner_traits : kSealed);
  }
  return argument;
}

std::optional<NodeId> FromArgument(Forest& forest, NodeId argument, Site site) {
  for (int left = CountVariables(site.passed); left > 0; --left) argument = forest[argument].left;
  argument = RenumberTree(forest, argument, 0, [&](int index) { return IndexAtHole(index, site); });
  return EtaReduce(forest, argument, site.applied);
}

}  // namespace levin::compress
