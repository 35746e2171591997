#pragma once

#include <cstddef>
#include <vector>

#include "interpreter/task.h"

namespace levin::search {

// Seeded inputs like the examples': each is an example's, with its items mixed with the others'.
// No list is shorter or longer than the examples show at that place.
std::vector<std::vector<Datum>> NearbyInputs(const Task& task, size_t count);

}  // namespace levin::search
