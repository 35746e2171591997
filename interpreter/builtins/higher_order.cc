// The built-ins that take functions. The first failure of a call ends the whole.
#include "interpreter/builtins/tables.h"

namespace levin::builtins {
namespace {

// The list of item(0), ..., item(size - 1), worked out in that order.
template <typename Item>
Value Tabulate(Machine& machine, size_t size, const Item& item) {
  Value* items = machine.Allocate(size);
  if (items == nullptr) return machine.GiveUp();
  for (size_t i = 0; i < size; ++i) {
    items[i] = item(i);
    if (items[i].failed()) return items[i];
  }
  return Value::Sequence(items, size);
}

// How many items of `list` come before the first on which `test` does not give `truth`.
Value Leading(Machine& machine, Value test, bool truth, Value list) {
  Caller call(machine, test, 1);
  for (size_t i = 0; i < list.size(); ++i) {
    const Value result = call(list[i]);
    if (result.failed()) return result;
    if (result.AsBool() != truth) return Length(list.Slice(0, i));
  }
  return Length(list);
}

Value Map(Machine& machine, Value function, Value list) {
  Caller call(machine, function, 1);
  return Tabulate(machine, list.size(), [&](size_t i) { return call(list[i]); });
}

Value ZipWith(Machine& machine, Value function, Value firsts, Value seconds) {
  Caller call(machine, function, 2);
  return Tabulate(machine, std::min(firsts.size(), seconds.size()),
                  [&](size_t i) { return call(firsts[i], seconds[i]); });
}

Value Scan(Machine& machine, Value function, Value list) {
  Caller call(machine, function, 2);
  Value total = Value::Empty();
  return Tabulate(machine, list.size(),
                  [&](size_t i) { return total = i == 0 ? list[0] : call(total, list[i]); });
}

Value Filter(Machine& machine, Value test, Value list) {
  Caller call(machine, test, 1);
  Value* kept = machine.Allocate(list.size());
  if (kept == nullptr) return machine.GiveUp();
  size_t size = 0;
  for (const Value item : list) {
    const Value keep = call(item);
    if (keep.failed()) return keep;
    kept[size] = item;
    size += keep.AsBool() ? 1 : 0;
  }
  return Value::Sequence(kept, size);
}

Value ConcatMap(Machine& machine, Value function, Value list) {
  Caller call(machine, function, 1);
  Builder built(machine);
  for (const Value item : list) {
    const Value part = call(item);
    if (part.failed()) return part;
    if (!built.AddAll(part)) return machine.GiveUp();
  }
  return built.Finish();
}

Value Fold(Machine& machine, Value function, Value total, Value list) {
  Caller call(machine, function, 2);
  for (size_t i = list.size(); i-- > 0 && !total.failed();) total = call(list[i], total);
  return total;
}

Value FoldLeft(Machine& machine, Value function, Value total, Value list) {
  Caller call(machine, function, 2);
  for (size_t i = 0; i < list.size() && !total.failed(); ++i) total = call(total, list[i]);
  return total;
}

Value TakeWhile(Machine& machine, Value test, Value list) {
  const Value count = Leading(machine, test, true, list);
  return count.failed() ? count : list.Slice(0, count.AsInt());
}

Value DropWhile(Machine& machine, Value test, Value list) {
  const Value count = Leading(machine, test, true, list);
  return count.failed() ? count : list.From(count.AsInt());
}

Value All(Machine& machine, Value test, Value list) {
  const Value count = Leading(machine, test, true, list);
  return count.failed() ? count : Value::Bool(list.From(count.AsInt()).empty());
}

Value Any(Machine& machine, Value test, Value list) {
  const Value count = Leading(machine, test, false, list);
  return count.failed() ? count : Value::Bool(!list.From(count.AsInt()).empty());
}

Value SortBy(Machine& machine, Value key, Value list) {
  const Value keys = Map(machine, key, list);
  if (keys.failed()) return keys;
  return Build(machine, list.size(), [&](Value* out) {
    Value* end = out + list.size();
    for (size_t i = 0; i < list.size(); ++i) out[i] = Value::Raw(i);
    SortItems(machine, out, end,
              [&](Value a, Value b) { return Less(machine, keys[a.bits()], keys[b.bits()]); });
    return std::transform(out, end, out, [&](Value place) { return list[place.bits()]; });
  });
}

template <bool kGreatest>
Value ExtremeBy(Machine& machine, Value key, Value list) {
  if (list.empty()) return Value::Failed(Failure::kEmptyList);
  const Value keys = Map(machine, key, list);
  if (keys.failed()) return keys;
  const Value* best = std::ranges::min_element(keys, [&](Value a, Value b) {
    return kGreatest ? Less(machine, b, a) : Less(machine, a, b);
  });
  return list[best - keys.begin()];
}

Value GroupBy(Machine& machine, Value key, Value list) {
  const Value keys = Map(machine, key, list);
  if (keys.failed()) return keys;
  Builder groups(machine);
  for (size_t first = 0; first < list.size(); ++first) {
    const auto is_alike = [&](Value other) { return Equal(keys[first], other, machine.fuel()); };
    const size_t seen = std::ranges::find_if(keys, is_alike) - keys.begin();
    if (!machine.Spend(1 + (seen / kItemsPerStep))) return machine.GiveUp();
    if (seen < first) continue;
    Builder group(machine);
    for (size_t i = first; i < list.size(); ++i) {
      if (is_alike(keys[i]) && !group.Add(list[i])) return machine.GiveUp();
    }
    machine.Touch(list.size() - first);
    if (!groups.Add(group.Finish())) return machine.GiveUp();
  }
  return groups.Finish();
}

Value GroupWhile(Machine& machine, Value test, Value list) {
  Caller call(machine, test, 2);
  Builder groups(machine);
  for (size_t start = 0, end = 1; end <= list.size(); ++end) {
    const Value goes_on = end < list.size() ? call(list[end - 1], list[end]) : Value::Bool(false);
    if (goes_on.failed()) return goes_on;
    if (goes_on.AsBool()) continue;
    if (!groups.Add(list.Slice(start, end - start))) return machine.GiveUp();
    start = end;
  }
  return groups.Finish();
}

Value Unfold(Machine& machine, Value done, Value item, Value next, Value seed) {
  Caller call_done(machine, done, 1);
  Caller call_item(machine, item, 1);
  Caller call_next(machine, next, 1);
  Builder built(machine);
  for (; !seed.failed(); seed = call_next(seed)) {
    const Value stop = call_done(seed);
    if (stop.failed()) return stop;
    if (stop.AsBool()) return built.Finish();
    const Value made = call_item(seed);
    if (made.failed()) return made;
    if (!built.Add(made)) return machine.GiveUp();
  }
  return seed;
}

Value ParaNat(Machine& machine, Value function, Value count, Value total) {
  if (count.AsInt() < 0) return Value::Failed(Failure::kBadArgument);
  // Each round takes a step, so there is no need to start on more than can be finished.
  if (count.AsInt() > machine.fuel()) return Value::Failed(Failure::kOutOfSteps);
  Caller call(machine, function, 2);
  for (int64_t i = 0; i < count.AsInt() && !total.failed(); ++i)
    total = call(Value::Small(i), total);
  return total;
}

Value ParaList(Machine& machine, Value function, Value list, Value total) {
  Caller call(machine, function, 3);
  for (size_t i = list.size(); i-- > 0 && !total.failed();)
    total = call(list[i], list.From(i + 1), total);
  return total;
}

Value AnaList(Machine& machine, Value function, Value list) {
  Caller call(machine, function, 1);
  Builder built(machine);
  for (list = call(list); !list.failed(); list = call(list.From(1))) {
    if (list.empty()) return built.Finish();
    if (!built.Add(list[0])) return machine.GiveUp();
  }
  return list;
}

constexpr std::string_view kSelect = "(a -> bool) -> [a] -> [a]";
constexpr std::string_view kQuantify = "(a -> bool) -> [a] -> bool";
constexpr std::array kHigherOrder{
    Row<Map>("(map f xs)", "(a -> b) -> [a] -> [b]", kEveryday, "list(map($0, @1))",
             "maplist($0, $1, $r)", "f of each item.", kSameLength | kPythonLists),
    Row<Filter>("(filter p xs)", kSelect, kEveryday, "list(filter($0, @1))", "keep_if($0, $1, $r)",
                "The items for which p holds.", kNoLonger | kPythonLists),
    Row<Fold>("(fold f z xs)", "(a -> b -> b) -> b -> [a] -> b", kUsual, "_fold($0, $1, $2)",
              "fold_right($0, $1, $2, $r)",
              "Folds from the right, starting at z and calling (f x acc).",
              kNotTextual | kNeedsLast),
    Row<FoldLeft>("(fold-left f z xs)", "(a -> b -> a) -> a -> [b] -> a", kRare,
                  "reduce($0, @2, $1)", "fold_left($0, $1, $2, $r)",
                  "Folds from the left, starting at z and calling (f acc x).",
                  kNotTextual | kNeedsFirst),
    Row<Scan>("(scan f xs)", "(a -> a -> a) -> [a] -> [a]", kRare, "list(accumulate(@1, $0))",
              "running_totals($0, $1, $r)",
              "The running totals: the first item, then (f total x) for each of the rest.",
              kNotTextual | kSameLength | kNeedsFirst),
    Row<ZipWith>("(zip-with f xs ys)", "(a -> b -> c) -> [a] -> [b] -> [c]", kUsual,
                 "list(map($0, @1, @2))", "zip_with($0, $1, $2, $r)",
                 "f of each pair of items, as far as the shorter list goes.",
                 kNotTextual | kNoLonger | kNeedsFirst | kPythonLists),
    Row<ConcatMap>("(concat-map f xs)", "(a -> [b]) -> [a] -> [b]", kUsual, "_concat_map($0, $1)",
                   "concat_map($0, $1, $r)", "f of each item, end to end.",
                   kNotTextual | kPythonLists),
    Row<TakeWhile>("(take-while p xs)", kSelect, kRare, "list(takewhile($0, @1))",
                   "span($0, $1, $r, _)", "The items before the first for which p does not hold.",
                   kNoLonger),
    Row<DropWhile>("(drop-while p xs)", kSelect, kRare, "list(dropwhile($0, @1))",
                   "span($0, $1, _, $r)", "What `take-while` leaves.", kNoLonger),
    Row<All>("(all p xs)", kQuantify, kUsual, "all(map($0, @1))", "holds_for_all($0, $1, $r)",
             "Whether p holds for every item. Stops at the first that settles it."),
    Row<Any>("(any p xs)", kQuantify, kUsual, "any(map($0, @1))", "holds_for_any($0, $1, $r)",
             "Whether p holds for some item. Stops at the first that settles it."),
    Row<SortBy>("(sort-by f xs)", "(a -> b) -> [a] -> [a]", kRare, "sorted(@1, key=$0)",
                "sort_by($0, $1, $r)", "The items in order of f. Ties keep their order.",
                kNotTextual | kCompares | kSameLength | kPythonLists),
    Row<ExtremeBy<false>>("(min-by f xs)", "(a -> b) -> [a] -> a", kUsual, "min($1, key=$0)",
                          "least_by($0, $1, $r)",
                          "The first item for which f is least. Fails if there is none.",
                          kPartial | kCompares | kForRecords),
    Row<ExtremeBy<true>>("(max-by f xs)", "(a -> b) -> [a] -> a", kUsual, "max($1, key=$0)",
                         "greatest_by($0, $1, $r)",
                         "The first item for which f is greatest. Fails if there is none.",
                         kPartial | kCompares | kForRecords),
    Row<GroupBy>("(group-by f xs)", "(a -> b) -> [a] -> [[a]]", kUsual, "_group_by($0, $1)",
                 "group_by($0, $1, $r)",
                 "The items for which f is the same, together, in order of first appearance.",
                 kCompares | kForRecords),
    Row<GroupWhile>("(group-while p xs)", "(a -> a -> bool) -> [a] -> [[a]]", kByRule,
                    "_group_while($0, $1)", "group_while($0, $1, $r)",
                    "The runs of items in which p holds for each item and the next.", kNotTextual),
    Row<Unfold>("(unfold done item next seed)", "(a -> bool) -> (a -> b) -> (a -> a) -> a -> [b]",
                kByRule, "_unfold($0, $1, $2, $3)", "unfold($0, $1, $2, $3, $r)",
                "item of seed, of (next seed) and so on, until done holds.", kPythonLists),
    Row<ParaNat>("(paranat f n x)", "(int -> a -> a) -> int -> a -> a", kNotInCore,
                 "_paranat($0, $1, $2)", "paranat($0, $1, $2, $r)",
                 "x if n is 0, else (f (dec n) (paranat f (dec n) x)). Fails if n is negative.",
                 kPartial | kNeedsLast),
    Row<ParaList>("(paralist f xs x)", "(a -> [a] -> b -> b) -> [a] -> b -> b", kNotInCore,
                  "_paralist($0, $1, $2)", "paralist($0, $1, $2, $r)",
                  "x if xs is empty, else (f head tail (paralist f tail x)).", kNeedsLast),
    Row<AnaList>("(analist f xs)", "([a] -> [a]) -> [a] -> [a]", kNotInCore, "_analist($0, $1)",
                 "analist($0, $1, $r)",
                 "Empty if (f xs) is, else its head followed by analist f of its tail.",
                 kPythonLists),
};

}  // namespace

std::span<const Builtin> HigherOrder() { return kHigherOrder; }

}  // namespace levin::builtins
