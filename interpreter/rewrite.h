#pragma once

#include <cstdint>
#include <span>

#include "absl/functional/function_ref.h"
#include "interpreter/term.h"

namespace levin {

// Rebuilds `term` from the leaves up, putting change(node) in place of each node.
Term Transform(const Term& term, absl::FunctionRef<Term(const Term&)> change);

// Adds `by` to every free variable from `cutoff` up.
Term Shift(const Term& term, int by, uint32_t cutoff = 0);

// Puts `arguments` in place of the parameters of the lambda whose body is `body`. This ignores
// strictness; Reduce does not.
Term Substitute(const Term& body, std::span<const Term> arguments);

// Whether `term` gives a value on every input, the limits of an evaluation aside. Errs on the side
// of false.
bool CannotFail(const Term& term);

// Applies the lambda `function` to `arguments`, keeping behaviour on all inputs: by substitution
// where that is safe, else as ((lambda ...) arguments).
Term Reduce(const Term& function, std::span<const Term> arguments);

// Does Reduce wherever a lambda is applied on the spot.
Term ReduceRedexes(const Term& term);

// Replaces each call of a defined function for which `chosen` is true by its code, and likewise
// within that code. Keeps behaviour on all inputs. Recursive functions stay as calls.
Term Inline(const Term& term, absl::FunctionRef<bool(const Function&)> chosen);

}  // namespace levin
