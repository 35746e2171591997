// How the cap on memory is shared out, apart from the search's part in scheduler/budget.h. What a
// user may give levin follows from the cap, so that no input can break it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "config/io/text.h"

namespace levin {

inline constexpr uint64_t kLeastMemory = uint64_t{64} << 20;

// Reading a file or a message can take 150 times its size.
constexpr size_t MaxInputBytes(uint64_t memory) {
  return std::min<uint64_t>(kMaxInputBytes, memory >> 20 << 10);
}

// For the socket's unanswered requests and unread responses together.
constexpr size_t MaxHeldBytes(uint64_t memory) { return memory / 32; }

// For the problems, and what is learnt from them. A small cap goes mostly to the program, an
// evaluation and the least search.
constexpr uint64_t MaxBankBytes(uint64_t memory) {
  return std::clamp(memory - std::min(memory, uint64_t{92} << 20), memory / 16, memory / 2);
}

// The allocator, mimalloc, keeps what is freed for a while. That saves page faults, but
// adds up to more than is allowed for, so this ends it once the process has neared its cap.
// Any thread may call it.
void ReturnFreedMemoryIfNear(uint64_t cap);

}  // namespace levin
