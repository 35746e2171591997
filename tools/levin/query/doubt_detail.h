// What is open about a problem's program: see docs/confidence.md.
#pragma once

#include <memory>
#include <span>

#include "boost/json/value.hpp"
#include "scheduler/engine/snapshot.h"
#include "scheduler/judge/doubts.h"

namespace levin {

// Both require a problem with a program, which must outlive the result.
std::unique_ptr<Doubts> DoubtsAbout(const Snapshot& snapshot, const ProblemView& view);

// Sets `doubtful`, `question` and `unsettled`.
void AddDoubtDetail(const Snapshot& snapshot, const ProblemView& view, boost::json::object& detail);

// A JSON array of the arguments of a function of that type.
boost::json::array InputsToJson(std::span<const Datum> inputs, Type function);

}  // namespace levin
