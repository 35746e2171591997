#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace levin::compress {

// Names a tree in a Forest. Equal trees have equal ids, and a child's id is below its parent's.
using NodeId = std::uint32_t;
using Cost = std::int64_t;

// A set of de Bruijn indices: bit i stands for variable i.
using VariableSet = std::uint64_t;
inline constexpr int kMaxVariables = 64;

// Limits that callers keep their programs to. The first bounds recursion, and counts a call with
// n arguments as n levels. The second lets the search hold costs in 32 bits.
inline constexpr int kMaxTreeDepth = 5'000;
inline constexpr Cost kMaxTreeCost = 1'000'000'000;

// The variables that the innermost `depth` lambdas bind.
constexpr VariableSet BoundVariables(int depth) {
  return depth >= kMaxVariables ? ~VariableSet{0} : (VariableSet{1} << depth) - 1;
}

// The sets are tiny, and std::popcount is a library call unless the build targets newer CPUs.
constexpr int CountVariables(VariableSet variables) {
  int count = 0;
  for (; variables != 0; variables &= variables - 1) ++count;
  return count;
}

// The indices in a set, in the order in which a hole passes them.
std::vector<int> OutermostFirst(VariableSet variables);

// Folds `value` into `hash`. Unlike Abseil's hashes, the result is the same in every process.
constexpr std::uint64_t Mix(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ (hash >> 29)) * 0xbf58476d1ce4e5b9 + value + 1;
  hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 32);
}

enum class Kind : std::uint8_t {
  kSymbol,
  kVariable,
  kHole,  // In an abstraction's body: a parameter, applied to some of the bound variables.
  kApply,
  kLambda,
};

// Facts about a node that limit how it may be abstracted.
using Traits = std::uint8_t;
// Not a term on its own, such as a call that lacks arguments: never cut out of its parent.
inline constexpr Traits kFragment = 1;
// An application that may leave its argument unevaluated, as `if` does its branches.
inline constexpr Traits kLazy = 2;
// Set by the miner inside higher-order calls, to keep them whole so that they can be inlined.
inline constexpr Traits kSealed = 4;
// A symbol whose evaluation may fail. Any application is taken to be able to.
inline constexpr Traits kMayFail = 8;

// The price of everything but symbols, which have a cost each.
struct CostModel {
  int variable = 100;
  int application = 1;
  int lambda = 1;
  int name = 100;       // Naming an abstraction, at each call.
  int parameter = 100;  // Naming a parameter, at each use in a body.
  int definition = 0;   // Having one more abstraction, on top of its body.
  bool free_bodies = false;

  [[nodiscard]] Cost OfDefinition(Cost body) const { return definition + (free_bodies ? 0 : body); }
};

enum class Calls : std::uint8_t {
  // Pure syntax: a call means the body with the arguments put in, and is curried.
  kBySubstitution,
  // The same, but programs in eta-long form stay so. A call replaces only a whole application, and
  // an argument that the body applies is put in lambdas: `f` becomes `(lam (f $0))`.
  kEtaLong,
  // A call takes all its arguments at once and evaluates them first. An argument that may fail is
  // then never moved out of a lambda or a lazy position, unless it is itself put in a lambda.
  kStrict,
};

struct Node {
  Kind kind = Kind::kSymbol;
  Traits traits = 0;
  bool has_holes = false;
  // A symbol's number, a variable's or parameter's index, a function, or a lambda's body.
  std::uint32_t left = 0;
  // An application's argument, or the tag of a lambda or variable. Nodes with different tags never
  // match. A tag is 0 for none, or else a symbol that is used for nothing else.
  NodeId right = 0;
  std::int32_t cost = 0;
  VariableSet free = 0;     // For a hole: the variables passed to the parameter.
  std::uint32_t shape = 0;  // A hash that ignores which variables the tree uses.

  [[nodiscard]] bool IsLeaf() const { return kind < Kind::kApply; }
  [[nodiscard]] bool IsDetachable() const { return (traits & (kFragment | kSealed)) == 0; }
};

// A store of hash-consed lambda terms, each with its cost and free variables. It only grows, so
// what one round of mining computed serves all later rounds. Reading is thread-safe.
class Forest {
 public:
  explicit Forest(const CostModel& costs = {}, Calls calls = Calls::kBySubstitution);

  // Adds a symbol unlike any other. Symbols are numbered from 0 in order of creation.
  NodeId NewSymbol(int cost, Traits traits = 0);
  NodeId Variable(int index, NodeId tag = 0);
  NodeId Hole(int parameter, VariableSet passed);
  NodeId Apply(NodeId function, NodeId argument, Traits traits = 0);
  NodeId Lambda(NodeId body, Traits traits = 0, NodeId tag = 0);

  // The reference is valid until the next node is added.
  const Node& operator[](NodeId id) const { return nodes_[id]; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] const CostModel& costs() const { return costs_; }
  [[nodiscard]] Calls calls() const { return calls_; }
  [[nodiscard]] int cheapest_leaf() const { return cheapest_leaf_; }
  [[nodiscard]] int HoleCost(VariableSet passed) const;

  // Rebuilds `id` with `replace(child)` for each child. A leaf stays as it is.
  template <typename Replace>
  NodeId MapChildren(NodeId id, Replace replace) {
    const Node node = nodes_[id];
    if (node.IsLeaf()) return id;
    const NodeId left = replace(node.left);
    if (node.kind == Kind::kLambda) {
      return left == node.left ? id : Lambda(left, node.traits, node.right);
    }
    const NodeId right = replace(node.right);
    return left == node.left && right == node.right ? id : Apply(left, right, node.traits);
  }

 private:
  NodeId Intern(const Node& node);

  CostModel costs_;
  Calls calls_;
  int cheapest_leaf_;
  std::uint32_t symbols_ = 0;
  std::vector<Node> nodes_;
  absl::flat_hash_map<std::pair<std::uint64_t, std::uint64_t>, NodeId> ids_;
};

}  // namespace levin::compress
