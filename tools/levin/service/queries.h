#pragma once

#include <string>

#include "scheduler/engine/snapshot.h"
#include "tools/levin/service/rpc.h"

namespace levin {

// Carries out the socket's methods that only read: status, problems, problem, library and eval.
// Returns the result as JSON text. Throws rpc::Error or InputError, for any other method too.
std::string AnswerQuery(const Snapshot& snapshot, const rpc::Request& request);

}  // namespace levin
