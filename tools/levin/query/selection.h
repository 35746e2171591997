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

// Chooses the problems and library entries that `words` name, each looked up as an id first, with
// all that they call. With no words, chooses the library and the solved problems. Appends to
// `notes` sentences on what was left out, which hold users' text. Throws InputError if a word names
// nothing.
Module Select(const Snapshot& snapshot, std::span<const std::string> words, LoneCalls lone_calls,
              std::vector<std::string>& notes);

}  // namespace levin::exports
