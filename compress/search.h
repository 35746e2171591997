#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>

#include "absl/container/flat_hash_map.h"
#include "compress/corpus.h"
#include "compress/forest.h"

namespace levin::compress {

inline constexpr std::uint64_t kUnlimitedSteps = std::numeric_limits<std::uint64_t>::max();

struct SearchOptions {
  int max_arity = 3;  // At most kMaxArity.
  bool higher_order = true;
  // Whether an abstraction must match in two tasks or more.
  bool across_tasks = false;
  // The result is the same for any number, unless the search is cut short.
  int threads = 1;
  // If set, each thread calls it after every millisecond or so of steps. False ends the search.
  std::function<bool()> keep_going;
};

struct SearchLimits {
  Cost least_gain = 1;
  std::uint64_t steps = kUnlimitedSteps;  // When these run out, the result is the best so far.
};

struct SearchResult {
  std::optional<NodeId> body;  // Nothing if no abstraction was found to gain enough.
  Cost gain = 0;               // What Rewrite saves, less the cost of the definition.
  std::uint64_t steps = 0;     // About one for each subtree looked at.
  bool stopped = false;        // Whether `keep_going` ended it.
  bool exhausted = false;      // Whether the steps ran out.
};

// What one search leaves to speed up the next: for the hash of a pattern and its matches, the most
// that any completion gains. A rewrite changes the matches of some patterns only, and the bounds of
// the others still hold.
using KnownBounds = absl::flat_hash_map<std::uint64_t, Cost>;

// Finds the abstraction that gains most, by branch and bound over patterns that grow from the top
// (after Bowers et al., "Top-Down Synthesis for Library Learning", 2023). A pattern's bound is what
// its calls would save if all that lies under its gaps could join the body.
//
// `known_bounds` belong to one forest and one set of options.
SearchResult FindBestAbstraction(Forest& forest, std::span<const Program> programs,
                                 const SearchOptions& options, SearchLimits limits,
                                 KnownBounds& known_bounds);

}  // namespace levin::compress
