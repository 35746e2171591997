#pragma once

#include "scheduler/engine/engine.h"
#include "tools/levin/commands/flags.h"

namespace levin {

struct RunOptions {
  EngineOptions engine;
  bool json = false;
  bool quiet = false;
};

// Declares the flags that every command that searches has, and then parses.
void ParseRunFlags(Flags& flags, RunOptions& options);

}  // namespace levin
