// A few examples can be fitted by a program that is only nearly the function. In a family of
// problems that shows: it gets some of their examples right, and others wrong.
#pragma once

#include <span>

#include "scheduler/learning/knowledge.h"

namespace levin {

// Runs the solutions of the `recent` tasks on others of their type, and sets each one's
// LibraryEntry::disputed_bits: the part of its code that its callers pay for.
void NoteDisputes(Knowledge& knowledge, std::span<const TaskKey> recent);

}  // namespace levin
