// Problems often come in families, and then one deep search serves them all, where a shallow one
// for each would be the same search many times over.
#pragma once

#include "interpreter/hash.h"
#include "scheduler/search/attempt.h"
#include "scheduler/search/joint/harvest.h"

namespace levin::search {

// Draws a member, spends the harvest's steps on an ordinary attempt at it, and tries what that
// finds on every member. `effort` gives the room for tables and the rules that are off.
void Scout(const Stock& stock, Effort effort, Random& random, Harvest& harvest);

}  // namespace levin::search
