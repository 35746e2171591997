// How a library changes with the programs of its own bank.
#pragma once

#include "scheduler/learning/knowledge.h"
#include "scheduler/search/attempt.h"

namespace levin {

// Takes in the fresh programs: adopts them, mines them, merges what is alike and retires what does
// not pay. Programs are ranked again if `noisy` has changed. Returns false if stopped, and then
// `knowledge` is only fit to be dropped.
bool Promote(Knowledge& knowledge, LearningOptions options, const Checkpoint& checkpoint);

// Retires exactly those entries that are neither wanted for themselves nor called. With `reuse`,
// every task's solution is wanted. Old versions and removed definitions go altogether.
void SettleRetirement(Knowledge& knowledge, bool reuse);

// Drops a task. Its solution becomes an old version.
void DropTask(Knowledge& knowledge, TaskKey key);

}  // namespace levin
