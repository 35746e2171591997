#pragma once

#include <vector>

#include "scheduler/learning/knowledge.h"

namespace levin {

// The loops that several solutions have word for word, and that would
// shorten the bank most as functions of their own. Unlike the miner it reads every solution, so it
// finds an idea that only a few among thousands share. No result is a part of another.
std::vector<FunctionPtr> SharedParts(const Knowledge& knowledge);

}  // namespace levin
