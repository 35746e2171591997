#pragma once

#include <span>
#include <string_view>

#include "interpreter/code.h"
#include "interpreter/function.h"

namespace levin {

using Native = Value (*)(Machine& machine, const Value* arguments);

// How a built-in's arguments follow from its result. The search makes a rule of each inverse.
struct Inverse {
  static constexpr size_t kNone = SIZE_MAX;
  static constexpr Value kAnyValue = Value::Failed(Failure::kRequested);

  // Sets the arguments, but for those that could be kAnyValue. Gives whether the result speaks for
  // this built-in, as "a,b" does for `join` and "ab" does not, or fails if it cannot be had.
  Value (*solve)(Machine& machine, Value result, Value* arguments) = nullptr;
  // The argument that `solve` must be given, which the search guesses.
  size_t given = kNone;
  bool given_is_constant = false;
};

// The one definition of a built-in: its meaning, type, price, inverse and spelling in exports. The
// tables are in builtins/.
struct Builtin {
  std::string_view name;
  std::string_view type;
  // The manual's entry: an example call, such as "(take n xs)", and a sentence on what it gives.
  std::string_view usage;
  std::string_view summary;
  // Its price in bits in the set `core`, or 0 if that set leaves it out.
  double price = 0;
  // Patterns in which $N is argument N; export/*/idioms.h say what else they may hold. Empty for
  // the built-ins that shape the code around them: constructors, `get`, `not` and the lazy ones.
  std::string_view python = {};
  std::string_view prolog = {};
  // Null for the families, such as `tuple`, which Function::Call carries out itself.
  Native native = nullptr;
  // Evaluates the arguments and then does what `native` does, with no call in between.
  Code::Runner runner = nullptr;
  bool lazy = false;
  // Whether the two arguments can be swapped, so that a search need try only one order.
  bool commutative = false;
  // Whether it can fail on well-typed arguments, the limits of an evaluation aside.
  bool partial = false;
  // Whether it compares values of the type in its first argument, which must then be data.
  bool compares = false;
  // Whether its Python gives a list even where the result is text, which must then be joined.
  bool python_lists = false;
  // What a function of any list is mostly used on. A search uses those for records only on those,
  // and on a problem's own tuples.
  enum class Habit : uint8_t { kAnything, kText, kNotText, kRecords };
  Habit habit = Habit::kAnything;
  // How the length of its value follows from that of its last argument.
  enum class Length : uint8_t { kUnrelated, kSame, kAtMost, kAtLeast };
  Length length = Length::kUnrelated;
  // The parameters that a lambda given to it is there for.
  enum class Needs : uint8_t { kAll, kFirst, kLast };
  Needs needs = Needs::kAll;
  Inverse inverse = {};

  // Set if its first argument is text in a notation of its own, such as a pattern. It gives the
  // bits of that text. Rules work such arguments out, and enumeration does not try them.
  double (*notation)(Value text) = nullptr;

  constexpr Builtin In(double (*bits)(Value text)) const {
    Builtin row = *this;
    row.notation = bits;
    return row;
  }
  constexpr Builtin With(Inverse declared) const {
    Builtin row = *this;
    row.inverse = declared;
    return row;
  }
};

// Every built-in, in the manual's order. Each family appears once, as the member that its row
// shows.
std::span<const FunctionPtr> Builtins();

// Null if there is none of that name.
FunctionPtr FindBuiltin(std::string_view name);

}  // namespace levin
