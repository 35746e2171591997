#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "scheduler/engine/snapshot.h"
#include "tools/levin/export/module.h"

namespace levin::exports {

// What becomes of a call of a learned function that only one program makes.
enum class LoneCalls : uint8_t { kWrittenOut, kKept };

// Chooses what `words` name, as Export does, and appends to `notes` what the user should know.
Module Select(const Snapshot& snapshot, std::span<const std::string> words, LoneCalls lone_calls,
              std::vector<std::string>& notes);

}  // namespace levin::exports
