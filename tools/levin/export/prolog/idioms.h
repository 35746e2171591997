// How each built-in is said in Prolog.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "interpreter/inference.h"

namespace levin::exports::prolog {

// A built-in's pattern shows its kind. Predicates that SWI-Prolog lacks are in helpers.pl.
struct Idiom {
  enum class Kind : uint8_t {
    kNone,
    // Binds $r to the result, or fails where levin does.
    kGoal,
    // Has no $r, and succeeds if the result is true. Only for built-ins that cannot fail.
    kTest,
    // As kTest, but with =:= or <, which evaluate the arguments as arithmetic.
    kComparison,
    // What follows "$r is". Only for built-ins that cannot fail, overflow aside.
    kArithmetic,
  };

  Kind kind = Kind::kNone;
  std::string_view pattern = {};
};

Idiom FindIdiom(const TypedTerm& call);

// The patterns of all idioms, between spaces.
std::string AllPatterns();

}  // namespace levin::exports::prolog
