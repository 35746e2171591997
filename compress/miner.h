#pragma once

#include <cstdint>
#include <vector>

#include "compress/library.h"
#include "compress/search.h"

namespace levin::compress {

struct MinerOptions {
  int max_abstractions = 3;
  // When these run out, the result is the best so far.
  std::uint64_t step_budget = kUnlimitedSteps;
  // Whether a search that runs out of steps halves the arity from there on. An unfinished search
  // seldom finds as much as a finished one with fewer parameters.
  bool narrow_when_exhausted = false;
  // The most trials for each TryOtherLibraries. Its steps are in proportion, so a large corpus gets
  // fewer.
  int trials = 0;
  SearchOptions search;
};

struct MinerResult {
  Library library;
  std::uint64_t steps = 0;
  bool stopped = false;    // Whether `keep_going` cut it short.
  bool exhausted = false;  // Whether some search ran out of steps.
};

// Compresses `programs`. Takes the abstraction that gains most, again and again, and inlines any
// that later ones leave unprofitable. Once the library is full, tries each abstraction's place for
// a better one, since what was best alone is often not best beside the others.
//
// The result depends on nothing but the arguments. It does not depend on the number of threads
// unless steps run out.
MinerResult Mine(Forest& forest, std::vector<Program> programs, const MinerOptions& options);

}  // namespace levin::compress
