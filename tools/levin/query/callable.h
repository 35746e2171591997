#pragma once

#include <cstdint>
#include <stdexcept>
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
  // Whether `type` was inferred from the text alone, so that it may guess the size of a tuple.
  bool inferred = false;
};

// The program, pinned or best, of the problem whose id or name is `word`, or else the function of
// that name, or else `word` as a program. Throws InputError, or EvaluationError for an unsolved
// problem.
TypedProgram ResolveProgram(const Snapshot& snapshot, std::string_view word);
// Only the last two.
TypedProgram ReadProgram(std::string_view text, const Scope& scope);

// A program that takes JSON arguments.
class Callable {
 public:
  // Valid until the next call.
  struct Result {
    Value value;
    Type type;
  };

  explicit Callable(const TypedProgram& program, int64_t step_limit = kDefaultStepLimit)
      : term_(program.term),
        type_(program.type),
        inferred_(program.inferred),
        evaluator_(program.term, step_limit) {}

  // Throws InputError if the arguments do not fit, and EvaluationError if the program fails.
  Result Call(const boost::json::array& arguments);

 private:
  Term term_;
  Type type_;
  bool inferred_;
  Evaluator evaluator_;
  Arguments arguments_;
};

// Appends {"value": ...}.
void AppendResult(const Callable::Result& result, std::string& text);

// The error for a word that is neither an id nor a name.
[[noreturn]] void RefuseUnknownWord(std::string_view word);

}  // namespace levin
