#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "boost/json/fwd.hpp"
#include "config/document/json.h"
#include "interpreter/evaluator.h"
#include "scheduler/engine/snapshot.h"

namespace levin {

// A request that was well formed, but has no value: the program failed, or there is no program.
class EvaluationError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct TypedProgram {
  Term term;
  Type type;
  // Set if it was read from this text, which may not say all about the types that it is for.
  std::string text;
};

// The program, pinned or best, of the problem whose id or name is `word`, or else the function of
// that name, or else `word` as a program. Throws InputError, or EvaluationError for an unsolved
// problem.
TypedProgram ResolveProgram(const Snapshot& snapshot, std::string_view word);
// Only the last two.
TypedProgram ReadProgram(const Snapshot& snapshot, std::string_view text);

// A program that takes JSON arguments.
class Callable {
 public:
  // Valid until the next call.
  struct Result {
    Value value;
    Type type;
  };

  // The snapshot must outlive it.
  Callable(const Snapshot& snapshot, TypedProgram program, int64_t step_limit = kDefaultStepLimit);

  // Throws InputError if the arguments do not fit, and EvaluationError if the program fails.
  Result Call(const boost::json::array& arguments);

 private:
  // For arguments that do not have the program's type as it stands.
  TypedProgram FitTo(const boost::json::array& arguments) const;

  const Snapshot& snapshot_;
  TypedProgram program_;
  int64_t step_limit_;
  Evaluator evaluator_;
  std::optional<Evaluator> fitted_;
  Arguments arguments_;
};

// Appends {"value": ...}.
void AppendResult(const Callable::Result& result, std::string& text);

// The error for a word that is neither an id nor a name.
[[noreturn]] void RefuseUnknownWord(std::string_view word);

}  // namespace levin
