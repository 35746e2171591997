#pragma once

#include "scheduler/learning/knowledge.h"

namespace levin {

// One of the task's programs as a function for others to call.
FunctionPtr Generalise(const Task& task, const Term& program);

// Makes each fresh best program its task's library entry, under its problems' names. One that
// behaves like the task's earlier entry also takes over its callers. Otherwise that entry becomes
// an old version, which trusted programs go on calling.
void AdoptSolutions(Knowledge& knowledge, LearningOptions options);

// An entry that several tasks share outlives the one that it came from, under its heir's name.
void PassOnSharedEntries(Knowledge& knowledge);

// Makes one entry of those that behave alike, where at least one of them is not in `before`.
void MergeAlike(Knowledge& knowledge, const Library& before);

}  // namespace levin
