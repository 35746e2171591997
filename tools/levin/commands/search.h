// What the commands that work on one problem have in common.
#pragma once

#include <memory>

#include "scheduler/engine/snapshot.h"
#include "tools/levin/commands/flags.h"
#include "tools/levin/commands/run_flags.h"

namespace levin {

// As ParseRunFlags, with an optional bank and a default limit on time.
void ParseSolveFlags(Flags& flags, RunOptions& options);

// Searches until the answer is settled or time is up. The snapshot has that one problem.
std::shared_ptr<const Snapshot> Solve(const RunOptions& options);

}  // namespace levin
