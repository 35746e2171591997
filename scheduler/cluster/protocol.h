// What rank 0 and the other ranks say to each other. A message starts with one of these words.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace levin::protocol {

// To rank 0. Builds are told apart by kHello and turned away by kQuit and kBye, so those three must
// never change.
inline constexpr uint64_t kHello = 1;    // The build, the threads, and the host's name.
inline constexpr uint64_t kBye = 2;      // The answer to kQuit, and the rank's last message.
inline constexpr uint64_t kOutcome = 3;  // A serial number and an Outcome. One for each kAssign.

// From rank 0.
inline constexpr uint64_t kQuit = 4;
inline constexpr uint64_t kAssign = 5;   // A serial number and an Assignment.
inline constexpr uint64_t kCancel = 6;   // A serial number.
inline constexpr uint64_t kRelease = 7;  // An attempt.
inline constexpr uint64_t kPause = 8;    // 1, or 0 to resume.

// MPI's own waiting spins. So a rank polls, and sleeps the longer the longer things have been
// quiet.
class Backoff {
 public:
  using Clock = std::chrono::steady_clock;

  void Reset() { last_activity_ = Clock::now(); }
  Clock::duration Delay() const {
    return std::clamp<Clock::duration>((Clock::now() - last_activity_) / 2,
                                       std::chrono::microseconds(500),
                                       std::chrono::milliseconds(10));
  }

 private:
  Clock::time_point last_activity_ = Clock::now();
};

}  // namespace levin::protocol
