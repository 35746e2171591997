#include "interpreter/builtins/tables.h"

namespace levin::builtins {
namespace {

// Picks what a lazy built-in gives from its first argument, asking `argument` for no more than
// that.
struct If {
  static Value Choose(bool test, const auto& argument) { return argument(test ? 1 : 2); }
};
struct And {
  static Value Choose(bool first, const auto& argument) {
    return first ? argument(1) : Value::Bool(false);
  }
};
struct Or {
  static Value Choose(bool first, const auto& argument) {
    return first ? Value::Bool(true) : argument(1);
  }
};

template <typename Choice>
constexpr Builtin Lazy(std::string_view usage, std::string_view type, double price,
                       std::string_view summary) {
  Builtin row = Form(usage, type, price, summary);
  row.lazy = true;
  row.native = [](Machine&, const Value* values) {
    if (values[0].failed()) return values[0];
    return Choice::Choose(values[0].AsBool(), [&](size_t i) { return values[i]; });
  };
  row.runner = [](const Code& code, Machine& machine, const Value* frame) {
    const Value first = code.children[0]->Run(machine, frame);
    if (first.failed()) return first;
    --machine.fuel();
    return Choice::Choose(first.AsBool(),
                          [&](size_t i) { return code.children[i]->Run(machine, frame); });
  };
  return row;
}

Value Not(Machine& /*machine*/, Value truth) { return Value::Bool(!truth.AsBool()); }
Value IsEqual(Machine& machine, Value a, Value b) {
  return Value::Bool(Equal(a, b, machine.fuel()));
}
Value IsLess(Machine& machine, Value a, Value b) { return Value::Bool(Less(machine, a, b)); }
Value Min(Machine& machine, Value a, Value b) { return Less(machine, b, a) ? b : a; }
Value Max(Machine& machine, Value a, Value b) { return Less(machine, a, b) ? b : a; }
Value Fail(Machine& /*machine*/) { return Value::Failed(Failure::kRequested); }

constexpr std::array kLogic{
    Lazy<If>("(if c a b)", "bool -> a -> a -> a", kEveryday,
             "a if c is true, else b. The other is skipped."),
    Lazy<And>("(and p q)", "bool -> bool -> bool", kUsual,
              "Whether both hold. q is skipped if p is false."),
    Lazy<Or>("(or p q)", "bool -> bool -> bool", kUsual,
             "Whether either holds. q is skipped if p is true."),
    Row<Not>("(not p)", "bool -> bool", kUsual, "", "", "The opposite of p."),
    Row<IsEqual>("(= a b)", "a -> a -> bool", kEveryday, "$0 == $1", "$0 == $1",
                 "Whether two values are the same.", kCommutative | kCompares),
    Row<IsLess>("(< a b)", "a -> a -> bool", kEveryday, "$0 < $1", "$0 @< $1",
                "Whether a comes first. Lists, text and tuples are ordered as in a dictionary.",
                kCompares),
    Row<Min>("(min a b)", "a -> a -> a", kRare, "min($0, $1)", "lesser($0, $1, $r)",
             "The lesser of two values.", kCommutative | kCompares),
    Row<Max>("(max a b)", "a -> a -> a", kRare, "max($0, $1)", "greater($0, $1, $r)",
             "The greater of two values.", kCommutative | kCompares),
    Row<Fail>("(fail)", "a", kNotInCore, "_fail()", "no_result($r)", "Always fails.", kPartial),
};

}  // namespace

std::span<const Builtin> Logic() { return kLogic; }

}  // namespace levin::builtins
