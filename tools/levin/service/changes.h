// The methods that change the bank's files or record a decision. They wait for the engine, and must
// take turns.
#pragma once

#include <string>
#include <string_view>

#include "boost/json/value.hpp"
#include "tools/levin/service/rpc.h"
#include "tools/levin/service/service.h"

namespace levin {

bool IsChange(std::string_view method);

// Requires IsChange(request.method). Throws InputError or StateError.
boost::json::value MakeChange(const Service& service, const rpc::Request& request);

// Returns once the engine knows the problem's file as it is now, though the watcher has yet to.
void CatchUpWith(const Service& service, const std::string& id);

// Throws InputError if there is none.
const ProblemView& ProblemWithId(const Snapshot& snapshot, const std::string& id);

}  // namespace levin
