#pragma once

#include <span>

#include "scheduler/learning/knowledge.h"
#include "scheduler/search/attempt.h"

namespace levin {

// Rewrites the fresh programs to call the mined entries, wherever that makes them shorter.
void UseAbstractions(Knowledge& knowledge);

// Adds the functions with roles that the programs of `recent` are instances of, where that shortens
// the description, and rewrites every program to call them. See generalisation.h. Returns false if
// stopped.
bool RecogniseRoles(Knowledge& knowledge, std::span<const TaskKey> recent,
                    const Checkpoint& checkpoint);

// Mines a bounded sample of the programs, those of `recent` first, adds what pays to the library,
// and rewrites every program to call it. Returns false if stopped, leaving `knowledge` as it was.
bool MineLibrary(Knowledge& knowledge, std::span<const TaskKey> recent,
                 const Checkpoint& checkpoint);

// Admits SharedParts, and rewrites the programs that have them.
void AdmitSharedParts(Knowledge& knowledge);

// Retires the mined entries that save less than they cost. Their callers get their code.
void RetireUnpaying(Knowledge& knowledge);

}  // namespace levin
