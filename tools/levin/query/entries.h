// What queries answer, as JSON. The socket sends it, --json prints it and tools/levin/display/
// words it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "boost/json/value.hpp"
#include "scheduler/engine/snapshot.h"

namespace levin {

// The totals and the engine's state. Takes constant time.
boost::json::object DescribeStatus(const Snapshot& snapshot);
// The same, with every problem and library entry.
boost::json::object DescribeBank(const Snapshot& snapshot);

boost::json::object DescribeProblem(const Snapshot& snapshot, const ProblemView& view);
boost::json::object DescribeInvalidProblem(const Problem& problem);

struct LibraryFilter {
  // Keeps the entries whose types unify with this one.
  std::optional<std::string> type;
  // Keeps the entry that has or had this name, even if it is retired.
  std::optional<std::string> name;
  // Keeps those that are "mined", "solution" or "defined".
  std::optional<std::string> origin;
};

// Those that opened most problems first, and then the oldest. Throws InputError for a bad filter.
boost::json::array DescribeLibrary(const Snapshot& snapshot, const LibraryFilter& filter = {});
// Requires one of the snapshot's own entries, as does UsageOf.
boost::json::object DescribeEntry(const Snapshot& snapshot, const LibraryEntry& entry);
const Catalogue::Usage& UsageOf(const Snapshot& snapshot, const LibraryEntry& entry);
// The names of the functions that call it, but for the solutions of the tasks that do.
boost::json::array CallersOf(const Snapshot& snapshot, const LibraryEntry& entry);

// As answers give them.
double RoundBits(double bits);

}  // namespace levin
