#pragma once

#include "scheduler/learning/knowledge.h"

namespace levin {

// Makes each fresh best program its task's library entry. One that behaves like the task's earlier
// entry takes over its name and callers. Any other gets a new name, and only those callers whose
// examples still hold.
void AdoptSolutions(Knowledge& knowledge, LearningOptions options);

// Gives each caller of a solution that no task has any more its own copy of the code.
void DissolveSuperseded(Knowledge& knowledge);

// Makes one entry of those that behave alike, where at least one of them is not in `before`.
void MergeAlike(Knowledge& knowledge, const Library& before);

}  // namespace levin
