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

// Inputs whose outputs are unknown.
struct Unlabelled {
  std::vector<std::vector<Datum>> inputs;
  // The indexes of a few that stand for all: one of each pattern, the commonest first, and then
  // more of each in turn. Whatever runs often looks at these alone.
  std::vector<uint32_t> sample;
};

// Requires inputs for a function of that type.
Unlabelled MakeUnlabelled(std::vector<std::vector<Datum>> inputs, Type function);

// Whether some examples may be wrong.
enum class Noise : uint8_t { kAsInBank, kAuto, kNone };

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
  Unlabelled unlabelled = {};  // NOLINT(readability-redundant-member-init): may be left out.
  Noise noise = Noise::kAsInBank;
  // Whether the sketch ends by calling the bank's observer, on a value that the examples do not
  // show.
  bool observed = false;
};

// What of a task's program others can build on: all of it but the call of the observer, if any.
Term Unobserved(const Task& task, const Term& program);
// The converse.
Term Observed(const Task& task, const Term& program);
// The type of the first of those.
Type UnobservedType(const Task& task);

// The same in every process, for tasks that are the same.
uint64_t Hash(const Task& task);

}  // namespace levin
