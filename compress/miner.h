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
  SearchOptions search;
};

struct MinerResult {
  Library library;
  std::uint64_t steps = 0;
  bool stopped = false;  // Whether `keep_going` cut it short.
};

// Compresses `programs`. Takes the abstraction that gains most, again and again, and inlines any
// that later ones leave unprofitable. Once the library is full, tries each abstraction's place for
// a better one, since what was best alone is often not best beside the others.
//
// The result depends on nothing but the arguments, and not on the number of threads.
MinerResult Mine(Forest& forest, std::vector<Program> programs, const MinerOptions& options);

}  // namespace levin::compress
