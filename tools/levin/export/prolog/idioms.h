// How each built-in is said in Prolog.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "interpreter/inference.h"

namespace levin::exports::prolog {

struct Idiom {
  enum class Kind : uint8_t {
    // Binds $r to the result, or fails where levin does.
    kGoal,
    // Succeeds if the result is true. Only for built-ins that cannot fail.
    kTest,
    // As kTest, but the arguments are evaluated as arithmetic.
    kComparison,
    // An arithmetic expression. Only for built-ins that cannot fail, overflow aside.
    kArithmetic,
  };

  std::string_view builtin;
  Kind kind;
  // $N stands for argument N.
  std::string_view pattern;
  // Null if it always applies.
  bool (*applies)(const TypedTerm& call) = nullptr;
};

// The best idiom, or null. The constructors, `get`, `not` and the lazy built-ins have none, as they
// shape the code around them.
const Idiom* FindIdiom(const TypedTerm& call);

// The patterns of all idioms, between spaces.
std::string AllPatterns();

}  // namespace levin::exports::prolog
