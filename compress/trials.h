#pragma once

#include <cstdint>

#include "compress/library.h"
#include "compress/search.h"

namespace levin::compress {

struct TrialsResult {
  Library library;
  std::uint64_t steps = 0;
  bool stopped = false;  // Whether `keep_going` cut it short.
};

// Looks past the greedy choice, for a library of at most the same size that costs less. Each trial
// inlines a few abstractions, adds a few more from samples of the tasks, and drops the least
// useful. A sample is quick to search, and often favours another abstraction than the whole corpus
// would. The whole corpus then judges the outcome, as in simulated annealing.
//
// It ends after that many trials or steps. It runs on one thread, and is repeatable.
TrialsResult TryOtherLibraries(Forest& forest, const Library& start, SearchOptions options,
                               int trials, std::uint64_t steps);

}  // namespace levin::compress
