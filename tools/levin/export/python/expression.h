// Python expressions as text, with no more parentheses than they need.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "interpreter/type.h"
#include "interpreter/value.h"

namespace levin::exports::python {

enum class Precedence : uint8_t {
  kLambda,
  kConditional,
  kOr,
  kAnd,
  kNot,
  kComparison,
  kSum,
  kProduct,
  kSign,
  kPower,
  kAtom,
};

struct Expression {
  // Forms that can do without their list where only the items matter.
  enum class Form : uint8_t { kOther, kComprehension, kListedIterable };

  std::string text;
  Precedence precedence = Precedence::kAtom;
  Form form = Form::kOther;

  // The text, in parentheses unless it binds at least as tightly as `least`.
  std::string As(Precedence least) const { return precedence >= least ? text : "(" + text + ")"; }
};

// Puts parts[N] in place of each $N in `pattern`, and of each @N, which marks a list that is only
// iterated over. As the sole argument of a call, @N must be read to its end.
Expression Fill(std::string_view pattern, std::span<const Expression> parts);

// A scalar or text.
Expression Literal(Value value, Type type);

// The annotation for a type. Variables are T, U, V and W, and then Any.
std::string Hint(Type type);

}  // namespace levin::exports::python
