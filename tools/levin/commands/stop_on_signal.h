#pragma once

#include <stop_token>
#include <thread>

namespace levin {

// While it lives, SIGINT or SIGTERM requests a stop, and a repeat ends the process. At most one
// may exist.
class StopOnSignal {
 public:
  StopOnSignal();
  ~StopOnSignal();

  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::jthread waiter_;
};

}  // namespace levin
