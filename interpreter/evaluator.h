#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "interpreter/code.h"
#include "interpreter/datum.h"
#include "interpreter/machine.h"
#include "interpreter/term.h"

namespace levin {

// The steps that one evaluation may take unless the caller says otherwise: well under a second.
inline constexpr int64_t kDefaultStepLimit = 50'000'000;

// Runs one program on any number of inputs. One thread at a time.
class Evaluator {
 public:
  // `program` must be closed, well typed and free of holes.
  explicit Evaluator(const Term& program, int64_t step_limit = kDefaultStepLimit);

  // Requires one well-typed argument for each of the program's parameters. Returns the result or a
  // failure; the step limit bounds the result's size too. It is valid until the next call and while
  // the arguments live: make a Datum of it to keep it.
  Value Run(std::span<const Datum> arguments);
  Value Run(std::span<const Value> arguments);

  // The steps that the last run took.
  int64_t steps() const { return steps_; }

 private:
  CompiledTerm program_;
  Machine machine_;
  int64_t step_limit_;
  int64_t steps_ = 0;
};

// The value of a closed term of a data type, unless it fails.
std::optional<Datum> EvaluateConstant(const Term& term);

}  // namespace levin
