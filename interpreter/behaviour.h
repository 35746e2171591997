// What a function does, as far as running it on seeded inputs can tell. These are good guesses, not
// proofs: whatever rests on one must be checked on the examples.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "interpreter/function.h"
#include "interpreter/term.h"

namespace levin {

// The same for functions that give the same results, and failures, on a few dozen small inputs at
// their type with int for each variable. A function that fails on all of them is like no other.
uint64_t Fingerprint(const FunctionPtr& function);

// Whether two lambdas of `type`, which has no variables, never give different values on WildData.
bool AgreeInTheWild(const Term& a, const Term& b, Type type);

// Whether they have the same fingerprint and agree in the wild.
bool BehaveAlike(const FunctionPtr& a, const FunctionPtr& b);

// The built-in that a function behaves like, and so can stand in for.
struct Role {
  FunctionPtr builtin;
  // The function's parameter i takes the built-in's argument order[i].
  std::vector<uint32_t> order;
  // Whether they also agree in the wild.
  bool in_the_wild = true;
};

// Goes by small inputs on which the built-in gives a value. Remembered; any thread may ask.
std::optional<Role> RoleOf(const FunctionPtr& function);

// That built-in, if they also agree in the wild, or else null. For decisions that last, such as
// names and prices.
FunctionPtr SureRoleOf(const FunctionPtr& function);

}  // namespace levin
