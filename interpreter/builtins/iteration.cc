// The built-ins that loop in other ways than over a list's items.
#include "interpreter/builtins/tables.h"

namespace levin::builtins {
namespace {

Value Recur(Machine& machine, Value function, Value first, Value place) {
  if (place.AsInt() < 0) return Value::Failed(Failure::kOutOfRange);
  const auto wanted = static_cast<size_t>(place.AsInt());
  if (wanted < first.size()) return first[wanted];
  Caller call(machine, function, 2);
  Value* items = machine.Allocate(wanted + 1);
  if (items == nullptr) return machine.GiveUp();
  CopyItems(first, items);
  for (size_t i = first.size(); i <= wanted; ++i) {
    const Value earlier = Value::Sequence(items, i);
    items[i] = call(Length(earlier), earlier);
    if (items[i].failed()) return items[i];
  }
  return items[wanted];
}

Value Until(Machine& machine, Value done, Value next, Value state) {
  Caller call_done(machine, done, 1);
  Caller call_next(machine, next, 1);
  for (; !state.failed(); state = call_next(state)) {
    const Value stop = call_done(state);
    if (stop.failed()) return stop;
    if (stop.AsBool()) break;
  }
  return state;
}

// The closure that a recursive function gets for itself has captured that function.
template <size_t kArity>
Value CallSelf(const Code& code, Machine& machine, const Value* frame) {
  std::array<Value, 1 + kArity> arguments{};
  std::copy_n(frame, arguments.size(), arguments.begin());
  arguments[0] = MakeClosure(machine, code, 1, {frame, 1});
  return arguments[0].failed() ? arguments[0]
                               : Caller(machine, frame[0], arguments.size()).Call(arguments);
}

template <typename... Values>
Value Recurse(Machine& machine, Value function, Values... arguments) {
  static constexpr Code kSelf{
      .run = CallSelf<sizeof...(Values)>, .children = nullptr, .function = nullptr};
  return kSelf.run(kSelf, machine, std::array{function, arguments...}.data());
}

Value NthWhere(Machine& machine, Value test, Value start, Value place) {
  if (place.AsInt() < 0) return Value::Failed(Failure::kOutOfRange);
  Caller call(machine, test, 1);
  int64_t left = place.AsInt();
  for (int64_t number = start.AsInt(); number != INT64_MAX; ++number) {
    Value* mark = machine.Mark();
    const Value argument = machine.Int(number);
    const Value holds = argument.failed() ? argument : call(argument);
    if (holds.failed()) return holds;
    if (holds.AsBool() && left-- == 0) return argument;
    machine.Release(mark);
  }
  return Value::Failed(Failure::kOverflow);
}

Value Rewrite(Machine& machine, Value test, Value function, Value width, Value list) {
  if (width.AsInt() <= 0) return Value::Failed(Failure::kBadArgument);
  const auto size = static_cast<size_t>(width.AsInt());
  Caller call_test(machine, test, 1);
  Caller call(machine, function, 1);
  Builder built(machine);
  while (list.size() >= size) {
    const Value holds = call_test(list.Slice(0, size));
    if (holds.failed()) return holds;
    const Value part = holds.AsBool() ? call(list.Slice(0, size)) : list.Slice(0, 1);
    if (part.failed()) return part;
    if (!built.AddAll(part)) return machine.GiveUp();
    list = list.From(holds.AsBool() ? size : 1);
  }
  return built.AddAll(list) ? built.Finish() : machine.GiveUp();
}

constexpr std::array kIteration{
    Row<Recur>("(recur f xs n)", "(int -> [a] -> a) -> [a] -> int -> a", kByRule,
               "_recur($0, $1, $2)", "recur($0, $1, $2, $r)",
               "Item n of the list that starts with xs, and has (f i earlier) at each further "
               "place i. Fails if n is negative.",
               kPartial | kNotTextual | kNeedsLast),
    Row<Until>("(until done next x)", "(a -> bool) -> (a -> a) -> a -> a", kByRule,
               "_until($0, $1, $2)", "until($0, $1, $2, $r)",
               "The first of x, (next x) and so on for which done holds.", kPartial),
    Row<Recurse<Value>>(
        "(recurse f x)", "((a -> b) -> a -> b) -> a -> b", kByRule, "_recurse($0, $1)",
        "recurse($0, $1, $r)",
        "(f self x), where (self y) is (recurse f y): a function that calls itself.", kPartial),
    Row<Recurse<Value, Value>>("(recurse2 f x y)", "((a -> b -> c) -> a -> b -> c) -> a -> b -> c",
                               kByRule, "_recurse2($0, $1, $2)", "recurse($0, $1, $2, $r)",
                               "The same for a function of two arguments.", kPartial),
    Row<NthWhere>("(nth-where p a n)", "(int -> bool) -> int -> int -> int", kByRule,
                  "_nth_where($0, $1, $2)", "nth_where($0, $1, $2, $r)",
                  "Item n of the integers from a up for which p holds. Fails if n is negative.",
                  kPartial),
    Row<Rewrite>("(rewrite p f n xs)", "([a] -> bool) -> ([a] -> [a]) -> int -> [a] -> [a]",
                 kByRule, "_rewrite($0, $1, $2, $3)", "rewrite($0, $1, $2, $3, $r)",
                 "xs with f of each run of n items for which p holds in its place, from the left. "
                 "Fails unless n is positive.",
                 kPartial),
};

}  // namespace

std::span<const Builtin> Iteration() { return kIteration; }

}  // namespace levin::builtins
