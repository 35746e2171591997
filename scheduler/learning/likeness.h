// Second opinions on interpreter/behaviour.h, whose trials use only small inputs, for decisions
// that last: which entries share a name, and what that name is.
#pragma once

#include "interpreter/function.h"
#include "interpreter/term.h"

namespace levin {

// Whether two lambdas of `type` never give different values on long, large or negative inputs. True
// if they take functions.
bool AgreeInTheWild(const Term& a, const Term& b, Type type);

// The built-in that `function` resembles and agrees with in the wild, or null.
FunctionPtr Lookalike(const FunctionPtr& function);

}  // namespace levin
