// Cheap facts about a task's examples, by which similar tasks are recognised.
#pragma once

#include <cstdint>

#include "interpreter/task.h"

namespace levin {

// One bit for each fact: what the type is made of, and how every output relates to an input.
using Traits = uint32_t;

Traits TraitsOf(const Task& task);

// Only the bits that say whether text, tuples or lists of lists occur in `type`.
Traits MaterialsOf(Type type);

// 1 for equal traits, falling towards 0 with each difference.
double Similarity(Traits a, Traits b);

}  // namespace levin
