// What a task's examples look like, for the guide. No list of facts is written here: the built-ins
// of one argument serve as the tests, as in the property signatures of Odena and Sutton (2020). So
// a sorted output is one that `sort` leaves alone, and a new built-in brings features of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "interpreter/task.h"

namespace levin {

// Facts are hashed to numbers below this.
inline constexpr size_t kFeatureCount = 1024;

// Those that hold, in rising order.
using Features = std::vector<uint16_t>;

// Takes a bounded time, however large the task.
Features FeaturesOf(const Task& task);
// Only those that follow from a task's type.
Features FeaturesOf(Type type);

}  // namespace levin
