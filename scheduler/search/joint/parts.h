#pragma once

#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "interpreter/term.h"

namespace levin {

// Visits each call inside the closed lambda `program` that is worth a name and has one or two free
// variables, as a closed lambda of those. The whole body is not a part.
void ForEachPart(const Term& program, absl::FunctionRef<void(const Term& part)> visit);

// The numbers that a loop on a number picks out are as much a part as the loop is. For a test, this
// gives the nth that passes, and for a count, the list of what it counts.
std::optional<Term> Listing(const FunctionPtr& function);

// The learned and defined functions that `term` calls, directly or not, each after its own callees.
std::vector<FunctionPtr> AllCallees(const Term& term);

// The lambda `function` of one parameter, at `argument`.
Term At(const Term& function, Term argument);

}  // namespace levin
