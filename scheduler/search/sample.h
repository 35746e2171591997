#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "interpreter/task.h"

namespace levin::search {

// The examples to search on: those in `focus`, and a few that are small and telling. The first is
// the one that best rules programs out; which of the best it is goes by `turn`, so that one wrong
// example cannot hold up every attempt.
std::vector<uint32_t> ChooseSample(const Task& task, std::span<const uint32_t> focus,
                                   uint64_t turn);

}  // namespace levin::search
