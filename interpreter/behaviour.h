// What a function does, as far as running it on seeded inputs can tell. These are good guesses, not
// proofs: whatever rests on one must be checked on the examples.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "interpreter/datum.h"
#include "interpreter/function.h"
#include "interpreter/hash.h"

namespace levin {

// A small value of a data type. Type variables are taken as int.
Datum RandomDatum(Type type, Random& random);

// The same for functions that give the same results, and failures, on a few dozen inputs at their
// type with int for each variable. A function that fails on all of them is like no other.
uint64_t Fingerprint(const FunctionPtr& function);

struct Resemblance {
  FunctionPtr builtin;
  // The function's parameter i takes the built-in's argument order[i].
  std::vector<uint32_t> order;
};

// The built-in that `function` behaves like wherever the built-in gives a value, if there is one.
// A built-in resembles itself. Answers are remembered, and any thread may ask.
std::optional<Resemblance> Resemble(const FunctionPtr& function);

}  // namespace levin
