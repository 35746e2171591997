#pragma once

#include <cstdint>
#include <string>

namespace levin {

// One entry of a bank's history.
struct Event {
  // Counts from 1, and is never used again, across restarts too.
  uint64_t seq = 0;
  // Seconds since the Unix epoch.
  double time = 0;
  // A status, "improved", "promoted", "retired", "sweep" or "idle". A "gap" stands in for the
  // events up to its `seq`, which were pruned, and "forgotten" for one that was erased.
  std::string kind;
  // A problem's id, a library entry's name, or empty.
  std::string id;

  // The bank at that moment: its sweeps, how many problems were solved, and the description length
  // of their programs and the mined library together.
  uint32_t sweep = 0;
  uint32_t solved = 0;
  double bits = 0;
  // As RunState::cpu_seconds; 0 in a history of format 1.
  double cpu_seconds = 0;
};

}  // namespace levin
