// What is open about a problem's program: see docs/confidence.md.
#pragma once

#include <memory>

#include "boost/json/value.hpp"
#include "scheduler/engine/snapshot.h"
#include "scheduler/judge/doubts.h"

namespace levin {

// Both require a problem with a program, which must outlive the result.
std::unique_ptr<Doubts> DoubtsAbout(const Snapshot& snapshot, const ProblemView& view);

// Sets `doubtful`, `question` and `unsettled`.
void AddDoubtDetail(const Snapshot& snapshot, const ProblemView& view, boost::json::object& detail);

}  // namespace levin
