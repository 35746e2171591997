// What a joint attempt is told of the tasks and the library.
#pragma once

#include <span>

#include "scheduler/learning/knowledge.h"
#include "scheduler/search/joint/group.h"

namespace levin {

// Whether a joint attempt should look for a program for the task: it has no convincing one, or
// others call the one that it has, and would gain from a shorter.
bool IsWorthJointSearch(const Knowledge& knowledge, TaskKey key);

// Requires at least one task, and that all are attached, of one type and without a sketch.
Group GroupOf(const Knowledge& knowledge, LearningOptions options, std::span<const TaskKey> keys);

}  // namespace levin
