// The ways in which a library changes.
#pragma once

#include <memory>

#include "scheduler/learning/knowledge.h"
#include "scheduler/search/attempt.h"

namespace levin {

// Takes in the fresh programs: adopts them, mines them, merges what is alike and retires what does
// not pay. Returns false if stopped, and then `knowledge` is only fit to be dropped.
bool Promote(Knowledge& knowledge, LearningOptions options, const Checkpoint& checkpoint);

// Moves the library and the programs to another background. Returns whether it differs.
bool Rebase(Knowledge& knowledge, std::shared_ptr<const Background> background);

// Drops a task, and retires its solution.
void Forget(Knowledge& knowledge, TaskKey key);

// Adds the entries of another bank's library, unless that was done before. Returns whether it did.
bool ImportLibrary(Knowledge& knowledge, const Library& other);

}  // namespace levin
