// The commands' end of the socket.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>

#include "boost/json/value.hpp"
#include "scheduler/engine/query.h"

namespace levin {

struct DaemonAddress {
  Location location;
  // Empty means wherever the bank's daemon listens.
  std::filesystem::path socket;
  // How long to wait for it to start.
  std::chrono::milliseconds patience{0};
};

// Sends one request, and hands `hear` its result and then each event, for as long as that returns
// true. Throws what the daemon's error stands for, or StateError if there is no daemon.
void CallDaemon(const DaemonAddress& address, const std::string& method,
                const boost::json::value& params,
                const std::function<bool(const boost::json::value&)>& hear);

}  // namespace levin
