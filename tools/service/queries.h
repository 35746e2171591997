#pragma once

#include "boost/json/value.hpp"
#include "scheduler/snapshot.h"
#include "tools/service/rpc.h"

namespace levin {

// Carries out the socket's methods that only read: status, problems, problem, library and eval.
// Throws rpc::Error or InputError, for any other method too.
boost::json::value AnswerQuery(const Snapshot& snapshot, const rpc::Request& request);

}  // namespace levin
