#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "interpreter/datum.h"
#include "interpreter/term.h"
#include "interpreter/type.h"

namespace levin {

struct Example {
  std::vector<Datum> inputs;
  Datum output;
};

// The size of an example's inputs and output.
size_t Weight(const Example& example);

// All that a search may know of a problem. It has no tests, id, name or description, so those
// cannot steer it.
struct Task {
  // A function from one or more data types to a data type, without variables.
  Type type;
  // At least one.
  std::vector<Example> examples;
  // Values worth trying, from Term::Quote.
  std::vector<Term> constants;
  // A lambda of `type`, with holes.
  std::optional<Term> sketch;
};

// The same in every process, for tasks that are the same.
uint64_t Hash(const Task& task);

}  // namespace levin
