// The built-ins for values that may be null.
#include "interpreter/builtins/tables.h"

namespace levin::builtins {
namespace {

Value Null(Machine& /*machine*/) { return Value::Empty(); }
Value Some(Machine& machine, Value content) { return machine.Prepend(content, Value::Empty()); }
Value IsSome(Machine& /*machine*/, Value optional) { return Value::Bool(!optional.empty()); }

Value Default(Machine& /*machine*/, Value otherwise, Value optional) {
  return optional.empty() ? otherwise : optional[0];
}

Value FromSome(Machine& machine, Value optional) {
  return Default(machine, Value::Failed(Failure::kBadArgument), optional);
}

Value MapSome(Machine& machine, Value function, Value optional) {
  if (optional.empty()) return optional;
  const Value content = Caller(machine, function, 1)(optional[0]);
  return content.failed() ? content : Some(machine, content);
}

Value Present(Machine& machine, Value optionals) {
  return Build(machine, optionals.size(), [&](Value* out) {
    for (const Value optional : optionals) out = CopyItems(optional, out);
    return out;
  });
}

Value First(Machine& /*machine*/, Value list) {
  return list.Slice(0, std::min<size_t>(list.size(), 1));
}

constexpr std::array kOptionals{
    Row<Null>("null", "a?", kEveryday, "None", "$r = null", "No value."),
    Row<Some>("(some x)", "a -> a?", kEveryday, "$0", "$r = some($0)",
              "x, where null might have been."),
    Row<IsSome>("(some? m)", "a? -> bool", kEveryday, "_is_some($0)", "$0 \\== null",
                "Whether m is not null."),
    Row<Default>("(default x m)", "a -> a? -> a", kEveryday, "_default($0, $1)",
                 "or_default($0, $1, $r)", "What m holds, or x if it is null."),
    Row<FromSome>("(from-some m)", "a? -> a", kUsual, "_from_some($0)", "$0 = some($r)",
                  "What m holds. Fails if it is null.", kPartial),
    Row<MapSome>("(map-some f m)", "(a -> b) -> a? -> b?", kUsual, "_map_some($0, $1)",
                 "map_some($0, $1, $r)", "f of what m holds, or null if it is null."),
    Row<Present>("(present ms)", "[a?] -> [a]", kEveryday, "_present($0)", "present($0, $r)",
                 "What the items hold, without the nulls.", kNoLonger | kPythonLists),
    Row<First>("(maybe-car xs)", "[a] -> a?", kUsual, "next(iter($0), None)",
               "first_or_null($0, $r)", "The first item, or null if there is none."),
};

}  // namespace

std::span<const Builtin> Optionals() { return kOptionals; }

}  // namespace levin::builtins
