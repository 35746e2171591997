// Some outputs are built up by a long run of small steps, each of which gets more of them right.
// Enumeration multiplies the costs of those steps. Taking them one at a time only adds them.
#pragma once

#include "interpreter/hash.h"
#include "scheduler/search/joint/harvest.h"

namespace levin::search {

// Draws members until the steps run out. For each, it takes the small term that comes nearest to
// the outputs for its cost, names its value, and searches again from there while that gets nearer.
void ApproachMembers(const Stock& stock, Random& random, Harvest& harvest);

}  // namespace levin::search
