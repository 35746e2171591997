#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compress/argument.h"
#include "compress/corpus.h"
#include "compress/forest.h"

namespace levin::compress {

inline constexpr int kMaxArity = 16;
// The most variables that a mined hole passes. The sets to try grow exponentially with it.
inline constexpr int kMaxPassed = 4;

struct Abstraction {
  NodeId name = 0;  // The symbol that calls it.
  // A tree with no free variable, and at least one hole for each parameter. The holes of one
  // parameter pass equally many variables, and its argument is a lambda of that many.
  NodeId body = 0;
  int arity = 0;
};

// Gives `body` a new name, and counts its parameters.
Abstraction Define(Forest& forest, NodeId body);

// For each parameter, how many variables its holes pass: 0 if it is first-order.
std::vector<int> PassedCounts(const Forest& forest, const Abstraction& abstraction);

// Whether `id` is the name applied to one argument for each parameter.
bool IsCall(const Forest& forest, NodeId id, const Abstraction& abstraction);

// Replaces matches of the abstraction's body by calls, so that each program costs least.
std::vector<Program> Rewrite(Forest& forest, const Abstraction& abstraction,
                             std::span<const Program> programs);

// How many places the body matches, whether or not a call there is possible or would pay.
std::uint64_t CountMatches(const Forest& forest, const Abstraction& abstraction,
                           std::span<const Program> programs);

// Replaces calls by the body: the inverse of Rewrite.
class Inliner {
 public:
  Inliner(Forest& forest, const Abstraction& abstraction);

  // Returns nothing if `tree` passes the abstraction around with arguments missing, or if an
  // argument cannot be put back.
  std::optional<NodeId> operator()(NodeId tree);

 private:
  NodeId Inline(NodeId id);
  NodeId Instantiate(NodeId id, std::span<const NodeId> arguments, int depth);

  Forest& forest_;
  Abstraction abstraction_;
  std::vector<Site> sites_;
  absl::flat_hash_map<NodeId, NodeId> inlined_;
  bool failed_ = false;
};

}  // namespace levin::compress
