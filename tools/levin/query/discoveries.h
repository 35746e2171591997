// Which learned functions mattered, and what they do.
#pragma once

#include <string>
#include <vector>

#include "scheduler/engine/snapshot.h"

namespace levin {

struct Discovery {
  const LibraryEntry* entry;
  // The problems that were first solved in a later sweep than the one that found the entry, and
  // whose programs call it, directly or not. In order of id. Empty for a user's definition.
  std::vector<const ProblemView*> opened;
};

// One for each of the library's entries. Those that opened most come first, and the rest stay in
// the library's order.
std::vector<Discovery> RankDiscoveries(const Snapshot& snapshot);

// A few lines that show what a function does, such as "true for 2, 3, 5, 7, ...".
std::vector<std::string> SampleValues(const FunctionPtr& function, const Scope& scope);

}  // namespace levin
