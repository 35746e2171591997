#pragma once

#include "absl/functional/function_ref.h"
#include "scheduler/search/enumerator.h"
#include "scheduler/search/goal.h"

namespace levin::search {

// Tries the terms of the goal's type in order of cost, storing nothing, until the meter's steps
// run out. Nearly all are ruled out on row 0, which the goal must have.
struct TestAhead {
  int from_cost;
  // Terms must cost less than this.
  int bound;
  // On how many other rows a term may be wrong.
  int tolerance = 0;
  Slice slice = {};  // NOLINT(readability-redundant-member-init): lets callers leave it out.

  // `found` is given each term that passes, and returns the new bound. The result is the last
  // cost of which every term was tried.
  int Run(const Table& table, const Goal& goal, StepMeter& meter,
          absl::FunctionRef<int(const Solution&)> found);
};

}  // namespace levin::search
