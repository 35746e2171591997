#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "interpreter/task.h"

namespace levin::search {

// How far a made-up input strays from the examples.
enum class Change : uint8_t {
  // Each word is one that some example has at that place, and each list has some example's length.
  kSwapWords,
  // Words are spliced from two such, and so have other widths.
  kSpliceWords,
  // A list or a text is the start of one example's and the end of another's.
  kResize,
};

// The likeliest to give a real input first.
inline constexpr std::array kChanges = {Change::kSwapWords, Change::kSpliceWords, Change::kResize};

uint64_t HashOfInputs(std::span<const Datum> inputs);

// Up to `count` seeded inputs that look like the examples', and differ from them and from each
// other. Each is an example's, with its parts mixed with the others'. A number that is in no list
// may lie beyond theirs.
std::vector<std::vector<Datum>> NearbyInputs(const Task& task, size_t count, Change change);

}  // namespace levin::search
