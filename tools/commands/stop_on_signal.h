#pragma once

#include <thread>

#include "scheduler/engine.h"

namespace levin {

// While it lives, SIGINT or SIGTERM stops the engine, and a repeat ends the process. At most one
// may exist.
class StopOnSignal {
 public:
  explicit StopOnSignal(Engine& engine);
  ~StopOnSignal();

 private:
  std::jthread waiter_;
};

}  // namespace levin
