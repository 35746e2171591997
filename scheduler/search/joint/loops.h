// A loop over the numbers up to n takes three calls before its body begins: one makes a list, one
// takes a lambda, and one sums the list up. Enumeration in order of cost would first go through all
// the arithmetic of that length. So a share draws a few such frames, and enumerates only bodies.
// It does the same for loops that build on an earlier term, and for those that shrink the number.
#pragma once

#include "interpreter/hash.h"
#include "scheduler/search/joint/matcher.h"
#include "scheduler/search/table.h"

namespace levin::search {

// Matches loops until the steps run out. `table` has one integer variable, and lists of integers up
// to a modest cost.
void MatchLoops(const Table& table, Random& random, Matcher& matcher);

}  // namespace levin::search
