// The conversation of --ask.
#pragma once

#include <memory>

#include "absl/functional/function_ref.h"
#include "scheduler/engine/snapshot.h"
#include "tools/levin/commands/run_flags.h"

namespace levin {

// Solves the problem of `options`, asks its question on standard error, and solves it again with
// the answer on standard input as one more example. `keep` hears of each answer at once. It ends
// when no input is in doubt and the program is trusted or has guessed a few in a row, when there is
// nothing to ask about, or at the end of input. Returns the last snapshot, in which the unlabelled
// inputs are as they were.
//
// A signal ends a search, and with it the conversation. At a prompt it ends the process.
std::shared_ptr<const Snapshot> Converse(
    RunOptions options, absl::FunctionRef<void(const Example& answer, Type type)> keep);

}  // namespace levin
