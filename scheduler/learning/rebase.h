// Changes to a library that come from outside: other definitions, or another bank's entries.
#pragma once

#include <memory>

#include "scheduler/learning/knowledge.h"

namespace levin {

// Moves the library and the programs to another background. Returns whether it differs. They call
// the new definitions of the same names, and a removed one lasts, renamed, while it is called.
bool Rebase(Knowledge& knowledge, std::shared_ptr<const Background> background);

// Adds the entries of another bank's library, unless that was done before. Returns whether it did.
bool ImportLibrary(Knowledge& knowledge, const Library& other);

}  // namespace levin
