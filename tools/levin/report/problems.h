#pragma once

#include <array>
#include <string_view>

#include "boost/json/value.hpp"
#include "scheduler/engine/snapshot.h"

namespace levin::report {

// The statuses, with `solved` split by trust. Those that need a person most come first.
inline constexpr auto kKinds = std::to_array<std::string_view>(
    {"invalid", "overfit", "approximate", "untrusted", "unsolved", "trusted"});

std::string_view KindOf(const ProblemView& view);
// Its place in kKinds.
size_t Urgency(const ProblemView& view);

// A row for each problem. One that needs a person has the next step, and the evidence for it.
boost::json::array ProblemRows(const Snapshot& snapshot);

}  // namespace levin::report
