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

template <typename Form>
constexpr Builtin Lazy(std::string_view name, std::string_view type, std::string_view usage,
                       std::string_view summary) {
  const Native native = [](Machine&, const Value* values) {
    if (values[0].failed()) return values[0];
    return Form::Choose(values[0].AsBool(), [&](size_t i) { return values[i]; });
  };
  const Code::Runner runner = [](const Code& code, Machine& machine, const Value* frame) {
    const Value first = code.children[0]->Run(machine, frame);
    if (first.failed()) return first;
    --machine.fuel();
    return Form::Choose(first.AsBool(),
                        [&](size_t i) { return code.children[i]->Run(machine, frame); });
  };
  return {.name = name,
          .type = type,
          .usage = usage,
          .summary = summary,
          .native = native,
          .runner = runner,
          .lazy = true};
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
    Lazy<If>("if", "bool -> a -> a -> a", "(if c a b)",
             "a if c is true, else b. The other is skipped."),
    Lazy<And>("and", "bool -> bool -> bool", "(and p q)",
              "Whether both hold. q is skipped if p is false."),
    Lazy<Or>("or", "bool -> bool -> bool", "(or p q)",
             "Whether either holds. q is skipped if p is true."),
    Strict<Not>("not", "bool -> bool", "(not p)", "The opposite of p."),
    Strict<IsEqual>("=", "a -> a -> bool", "(= a b)", "Whether two values are the same.",
                    kCommutative | kCompares),
    Strict<IsLess>("<", "a -> a -> bool", "(< a b)",
                   "Whether a comes first. Lists, text and tuples are ordered as in a dictionary.",
                   kCompares),
    Strict<Min>("min", "a -> a -> a", "(min a b)", "The lesser of two values.",
                kCommutative | kCompares),
    Strict<Max>("max", "a -> a -> a", "(max a b)", "The greater of two values.",
                kCommutative | kCompares),
    Strict<Fail>("fail", "a", "(fail)", "Always fails.", kPartial),
};

}  // namespace

std::span<const Builtin> Logic() { return kLogic; }

}  // namespace levin::builtins
