// One problem or library entry in full. These run programs, so they cost more than entries.h.
#pragma once

#include "boost/json/value.hpp"
#include "scheduler/engine/snapshot.h"

namespace levin {

// DescribeProblem, and the evidence for and against its program: see docs/socket.md.
boost::json::object DetailProblem(const Snapshot& snapshot, const ProblemView& view);

// DescribeEntry, and its users, an example call and its code in other forms.
boost::json::object DetailEntry(const Snapshot& snapshot, const LibraryEntry& entry);

// The best of the few programs that a problem keeps, best first.
boost::json::array TopPrograms(const Snapshot& snapshot, const ProblemView& view, size_t most);

}  // namespace levin
