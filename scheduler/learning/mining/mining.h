// Mines abstractions from typed programs, with description length in bits as the cost.
//
// Both functions are pure. Every rewrite keeps the program's type, and its behaviour on all inputs,
// failures included. Programs that recurse or have holes are left as they are.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "interpreter/function.h"
#include "interpreter/term.h"
#include "interpreter/type.h"
#include "scheduler/judge/prices.h"

namespace levin {

// The alternative programs for one task. It counts through the shortest of them.
struct TaskPrograms {
  // The task's type, at which each program is well typed.
  Type type;
  std::vector<Term> programs;
};

struct MiningOptions {
  int max_abstractions = 8;
  int max_arity = 3;
  // The price of naming a new abstraction, at each call.
  double call_bits = 6;
  // A function of data is left out unless a call of it saves more than this. It would find nothing
  // new, since a search's tables reach its code at once.
  double reached_bits = 0;
  // When these run out, the result is the best so far. A step takes some tens of nanoseconds.
  uint64_t steps = 20'000'000;
};

struct MinedAbstraction {
  // Has its most general type. Its code is a lambda, unless it takes no arguments.
  FunctionPtr function;
  // The bits before its rewrite, less those after and those of its definition. Always positive.
  double saved_bits = 0;
};

struct MiningResult {
  // Each may call those before it.
  std::vector<MinedAbstraction> abstractions;
  // The tasks and their programs in the order given, rewritten.
  std::vector<TaskPrograms> tasks;
  uint64_t steps = 0;
};

// Finds the abstractions that shorten `tasks` most. Calls `keep_going`, if set, after every
// millisecond or so of search, and returns nothing once that gives false.
std::optional<MiningResult> MineAbstractions(std::span<const TaskPrograms> tasks,
                                             const PriceList& prices, const MiningOptions& options,
                                             const std::function<bool()>& keep_going = {});

// Rewrites programs to call `functions` wherever that makes them shorter under `prices`, which
// prices those calls too. The functions are defined ones, and are tried in order: give each after
// those that it calls. Many tasks in one call cost less than one call for each.
std::vector<TaskPrograms> RewriteWith(std::span<const FunctionPtr> functions,
                                      std::span<const TaskPrograms> tasks, const PriceList& prices);

}  // namespace levin
