// What a joint attempt is told of the tasks and the library.
#pragma once

#include <set>
#include <span>

#include "scheduler/learning/knowledge.h"
#include "scheduler/search/joint/group.h"

namespace levin {

// Whether a joint attempt should look for a program for the task: it has no trusted one, or
// others call the one that it has, and would gain from a shorter.
bool IsWorthJointSearch(const Knowledge& knowledge, TaskKey key);

// How many of these tasks the solution of a typical solved one serves, or 1 if none is solved.
double Kinship(const Knowledge& knowledge, const std::set<TaskKey>& keys);

// Requires at least one task, and that all are attached, of one type and CanJoinGroup.
Group GroupOf(const Knowledge& knowledge, LearningOptions options, std::span<const TaskKey> keys);

}  // namespace levin
