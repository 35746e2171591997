// Every number that decides how effort and memory are shared out. Work is counted in steps, and
// nothing here depends on the clock or on the number of threads, so that runs repeat.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace levin::budget {

inline constexpr uint64_t kFirstSteps = uint64_t{1} << 14;
// Where doubling ends, at 2^60 steps. Only a task whose search space has run out gets this far.
inline constexpr uint32_t kLevels = 47;

constexpr uint64_t Steps(uint32_t level) { return kFirstSteps << std::min(level, kLevels - 1); }

// The lowest level that has at least `steps`.
constexpr uint32_t LevelOf(uint64_t steps) { return std::bit_width((steps - 1) / kFirstSteps); }

constexpr uint64_t SaturatingAdd(uint64_t a, uint64_t b) { return a + std::min(b, ~a); }

// A job waits for its steps, divided by its task's weight. This fraction of all weight is spread
// evenly, and the rest by the chance of a program.
inline constexpr double kEvenFraction = 0.5;
// A task whose program is probably right has little to gain, and down to this much of its weight.
inline constexpr double kLeastDoubtWeight = 1.0 / 16;
// Of the files that came while the bank was being searched, the latest few go before all others,
// up to a job of this size.
inline constexpr size_t kNewcomers = 8;
inline constexpr uint64_t kNewcomerSteps = uint64_t{1} << 25;
inline constexpr double kNewcomerWeight = 1 << 16;

// After the library changes, a task gets passes that start cheap and grow, up to a part of its last
// deep budget. Another change starts them over.
inline constexpr uint64_t kFirstPassSteps = uint64_t{1} << 20;
inline constexpr uint64_t kPassGrowth = 4;
constexpr uint64_t LastPassSteps(uint32_t level) {
  return std::max(kFirstPassSteps, Steps(level) / 8);
}
// A pass waits as if it were a deep attempt of this many times all the passes that its task has had
// since its last level. So however often the library changes, the deep budgets keep doubling.
inline constexpr uint64_t kPassHandicap = 2;
// A task that rests has a program already, so its passes give way to those that have none.
inline constexpr uint64_t kRestingPassHandicap = 8;

// A rough cost of promotion. Besides the end of a sweep, one starts whenever the search has had
// kPromotionInterval times this since the last. Its result is applied once the search has had as
// much again, so that no core waits for it.
constexpr uint64_t PromotionSteps(size_t programs) { return (programs + 8) << 16; }
inline constexpr uint64_t kPromotionInterval = 4;

// How many jobs of this size are planned ahead. More keep more cores busy; fewer profit sooner from
// what the others find. Tiny jobs are batched, and long ones are enough for a cluster.
constexpr size_t Window(uint64_t steps) {
  return std::max({std::min<uint64_t>((uint64_t{1} << 24) / steps, 64), uint64_t{8},
                   std::min<uint64_t>(steps >> 27, 512)});
}
// A change of library replans the jobs below this size, except the first few, which have started.
inline constexpr uint64_t kReplanSteps = uint64_t{1} << 30;
inline constexpr size_t kJobsKept = 2;
// With no more open tasks than this, each one's next level starts before the last has ended.
inline constexpr size_t kOverlapTasks = 2;

// Smaller jobs run whole on one thread, and below that they are not worth a message either.
inline constexpr uint64_t kSplitSteps = uint64_t{1} << 21;
inline constexpr uint64_t kRemoteSteps = uint64_t{1} << 17;

// How many times cheaper work must be to interrupt other work. This bounds the nesting too.
inline constexpr uint64_t kInterruptRatio = 4;

// How many counterexamples a task remembers.
inline constexpr size_t kMaxFocus = 32;
// For how many other languages it remembers its budget. The deepest are kept.
inline constexpr size_t kMaxShelved = 8;

// What all the attempts in a process may hold, under a cap of `memory` for the whole process.
constexpr uint64_t SearchBytes(uint64_t memory) {
  return (memory - std::min(memory / 2, uint64_t{32} << 20)) / 6 * 5;
}
// An attempt's tables, with room for one share to run.
constexpr uint64_t ShareBytes(uint64_t table_bytes) { return table_bytes / 4; }
constexpr uint64_t AttemptBytes(uint64_t table_bytes) {
  return table_bytes + ShareBytes(table_bytes);
}
// The largest tables leave room for two deep attempts, a second share, and a reserve for a new
// file. Ample memory goes to more attempts and shares, which is to say more threads.
constexpr uint64_t MaxTableBytes(uint64_t memory) {
  const uint64_t all = SearchBytes(memory);
  return std::min(all / 4, std::clamp(all / 12, uint64_t{128} << 20, uint64_t{1} << 30));
}
constexpr uint64_t TableBytes(uint64_t steps, uint64_t memory) {
  return std::min(MaxTableBytes(memory), std::max(steps * 4, uint64_t{8} << 20));
}

// What the attempts may hold beside a bank of that size. A large bank lowers how many run at once,
// which changes no result, but always leaves room for a deep one and a small one.
constexpr uint64_t RoomBytes(uint64_t memory, uint64_t bank_bytes) {
  const uint64_t least = AttemptBytes(MaxTableBytes(memory)) + AttemptBytes(TableBytes(0, memory));
  return SearchBytes(memory) - std::min(bank_bytes, SearchBytes(memory) - least);
}

}  // namespace levin::budget
