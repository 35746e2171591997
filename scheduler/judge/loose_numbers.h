// The numbers in a program that its examples do not pin down.
#pragma once

#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "interpreter/inference.h"
#include "interpreter/task.h"

namespace levin {

struct LooseNumber {
  Term literal;
  // The function that it is given to, or null.
  FunctionPtr parent;
  // The range in which any number fits. Nothing where the examples set no limit.
  std::optional<Datum> least;
  std::optional<Datum> most;
  // The program with the number at each end of the range, or one step towards a missing end.
  std::vector<Term> extremes;
  // An example's input with a number from the middle of the range in it, on which one of those
  // disagrees with the program. There is one where the number is a limit on the input.
  std::optional<std::vector<Datum>> telling_input;
};

// The task's own constants are never loose.
std::vector<LooseNumber> FindLooseNumbers(const TypedTerm& program, const Task& task,
                                          absl::FunctionRef<bool(const Term&)> fits);

}  // namespace levin
