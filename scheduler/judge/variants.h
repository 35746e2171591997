#pragma once

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "interpreter/inference.h"
#include "interpreter/task.h"
#include "scheduler/judge/prices.h"

namespace levin::search {

// Programs that differ from `program` at one place: a call is left out or goes to another function
// of its type, or a subterm gives way to another with the same value on the first example. A search
// keeps only one of the terms that agree on the examples, so these stand in for the others.
std::vector<Term> VariantsOf(const TypedTerm& program, const Task& task, const PriceList& prices);

// Those, and the programs in which a call gives way to a part of it, or to one call on such a part.
std::vector<Term> SimplificationsOf(const TypedTerm& program, const Task& task,
                                    const PriceList& prices);

// A number in a program.
struct NumberSite {
  Term literal;
  // The function that it is given to, or null.
  FunctionPtr parent;
  // The unit of its last digit.
  int64_t step;
  // The program with another number there.
  absl::FunctionRef<Term(int64_t)> with;
};

void ForEachNumber(const TypedTerm& program, absl::FunctionRef<void(const NumberSite&)> visit);

}  // namespace levin::search
