// The shares of a joint attempt that start from the programs that solved other tasks.
#pragma once

#include "scheduler/search/enumerator.h"
#include "scheduler/search/joint/matcher.h"
#include "scheduler/search/joint/variant.h"

namespace levin::search {

// Matches a slice of the stock's functions that have the group's type.
void MatchStock(const Stock& stock, Type type, Slice slice, Matcher& matcher);

// Matches variants of the solutions until the steps run out. Requires that there is a solution.
void MatchVariants(const Stock& stock, Type type, Mutator& mutator, Random& random,
                   Matcher& matcher);

// Runs the solutions on a slice of the members, whatever their inputs. From those that come nearest
// to a member's outputs, it climbs by one change after another.
void AdaptSolutions(const Stock& stock, Slice slice, Mutator& mutator, Random& random,
                    Harvest& harvest);

}  // namespace levin::search
