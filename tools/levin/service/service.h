#pragma once

#include <cstdint>
#include <filesystem>
#include <stop_token>

#include "scheduler/engine/engine.h"

namespace levin {

// What all of a daemon's conversations share.
struct Service {
  Engine& engine;
  std::filesystem::path bank;
  // Ends any wait for the engine.
  std::stop_token stopping;

  // The cap in force.
  uint64_t memory() const { return engine.snapshot()->settings->memory; }
};

}  // namespace levin
