// Abstractions that behave like a built-in which the search lacks, such as `map` in a bank that has
// only folds. They are worth more than a shared pattern, since they bring its inverse rule along,
// and cost less, since naming the built-in describes them. So one use can be enough.
#pragma once

#include <vector>

#include "interpreter/function.h"
#include "interpreter/term.h"

namespace levin {

// The functions that come from making parameters of parts of one higher-order call in `program`. At
// most one such part uses the call's own variables, and becomes a function.
std::vector<FunctionPtr> Generalisations(const Term& program);

// `program` with the branches of each `if` swapped, and its test negated.
Term Mirrored(const Term& program);

}  // namespace levin
