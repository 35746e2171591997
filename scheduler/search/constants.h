#pragma once

#include <cstdint>
#include <span>

#include "interpreter/task.h"
#include "scheduler/search/attempt.h"
#include "scheduler/search/grammar.h"

namespace levin::search {

// Offers the grammar the constants worth trying on a task: its own, small numbers and, if any
// literal may be written, the numbers, separators and outputs that recur in the `sample` of its
// examples.
//
// Without such literals, a small number is spelt with the functions at hand, as in (+ 1 1), but
// priced as one leaf, so that it takes no more finding than any other.
void AddConstants(const Task& task, std::span<const uint32_t> sample, const Effort& effort,
                  Grammar& grammar);

}  // namespace levin::search
