// The built-ins that work on lists by position, without looking at their items.
#include "interpreter/builtins/tables.h"

namespace levin::builtins {
namespace {

constexpr Value kNoItems = Value::Failed(Failure::kEmptyList);
constexpr Value kNoSuchIndex = Value::Failed(Failure::kOutOfRange);

size_t Clamp(Value count, size_t most) {
  return static_cast<size_t>(std::clamp<int64_t>(count.AsInt(), 0, static_cast<int64_t>(most)));
}

bool HasIndex(Value list, Value index) {
  return static_cast<uint64_t>(index.AsInt()) < list.size();
}

// `list` with `middle` in place of its `count` items from `start`.
Value Splice(Machine& machine, Value list, size_t start, size_t count, Value middle) {
  return Build(machine, list.size() - count + middle.size(), [&](Value* out) {
    return CopyItems(list.From(start + count),
                     CopyItems(middle, CopyItems(list.Slice(0, start), out)));
  });
}

Value Nil(Machine& /*machine*/) { return Value::Empty(); }
Value Cons(Machine& machine, Value head, Value tail) { return machine.Prepend(head, tail); }
Value Car(Machine& /*machine*/, Value list) { return list.empty() ? kNoItems : list[0]; }
Value Cdr(Machine& /*machine*/, Value list) { return list.empty() ? kNoItems : list.From(1); }
Value Last(Machine& /*machine*/, Value list) { return list.empty() ? kNoItems : list.end()[-1]; }
Value Init(Machine& /*machine*/, Value list) {
  return list.empty() ? kNoItems : list.Slice(0, list.size() - 1);
}
Value IsNull(Machine& /*machine*/, Value list) { return Value::Bool(list.empty()); }
Value LengthOf(Machine& /*machine*/, Value list) { return Length(list); }

Value Nth(Machine& /*machine*/, Value index, Value list) {
  return HasIndex(list, index) ? list[index.AsInt()] : kNoSuchIndex;
}

Value UndoNth(Machine& machine, Value item, Value* arguments) {
  const Value list = arguments[1];
  const auto is_item = [&](Value other) { return Equal(other, item, machine.fuel()); };
  machine.Touch(list.size());
  const Value* place = std::ranges::find_if(list, is_item);
  if (place == list.end()) return kNoSuchIndex;
  if (std::none_of(place + 1, list.end(), is_item))
    arguments[0] = Value::Small(place - list.begin());
  return Value::Bool(!arguments[0].failed());
}

Value Take(Machine& /*machine*/, Value count, Value list) {
  return list.Slice(0, Clamp(count, list.size()));
}
Value Drop(Machine& /*machine*/, Value count, Value list) {
  return list.From(Clamp(count, list.size()));
}

template <bool kTakes>
Value UndoCut(Machine& machine, Value part, Value* arguments) {
  const Value list = arguments[1];
  const size_t cut = kTakes ? part.size() : list.size() - part.size();
  if (part.size() > list.size() ||
      !Equal(list.Slice(kTakes ? 0 : cut, part.size()), part, machine.fuel()))
    return kNoSuchIndex;
  // At the end of the list, any larger count would do as well.
  if (cut < list.size()) arguments[0] = Value::Small(static_cast<int64_t>(cut));
  return Value::Bool(cut < list.size());
}

Value TakeLast(Machine& /*machine*/, Value count, Value list) {
  return list.From(list.size() - Clamp(count, list.size()));
}

Value DropLast(Machine& /*machine*/, Value count, Value list) {
  return list.Slice(0, list.size() - Clamp(count, list.size()));
}

Value Append(Machine& machine, Value front, Value back) {
  if (front.empty()) return back;
  return back.empty() ? front : Splice(machine, back, 0, 0, front);
}

Value Reverse(Machine& machine, Value list) {
  return Build(machine, list.size(),
               [&](Value* out) { return std::ranges::reverse_copy(list, out).out; });
}

Value UndoReverse(Machine& machine, Value list, Value* arguments) {
  arguments[0] = Reverse(machine, list);
  return arguments[0].failed() ? arguments[0] : Value::Bool(list.size() > 1);
}

Value InsertAt(Machine& machine, Value index, Value item, Value list) {
  if (index.AsInt() < 0) return kNoSuchIndex;
  return Splice(machine, list, Clamp(index, list.size()), 0, Value::Sequence(&item, 1));
}

Value RemoveAt(Machine& machine, Value index, Value list) {
  if (index.AsInt() < 0) return kNoSuchIndex;
  return HasIndex(list, index) ? Splice(machine, list, index.AsInt(), 1, Value::Empty()) : list;
}

Value SetAt(Machine& machine, Value index, Value item, Value list) {
  if (index.AsInt() < 0) return kNoSuchIndex;
  return HasIndex(list, index) ? Splice(machine, list, index.AsInt(), 1, Value::Sequence(&item, 1))
                               : list;
}

Value Every(Machine& machine, Value stride, Value list) {
  if (stride.AsInt() <= 0) return Value::Failed(Failure::kBadArgument);
  return Build(machine, list.size(), [&](Value* out) {
    for (size_t i = 0; i < list.size(); i += stride.AsInt()) *out++ = list[i];
    return out;
  });
}

Value Rotate(Machine& machine, Value count, Value list) {
  if (list.empty()) return list;
  const auto size = static_cast<int64_t>(list.size());
  const int64_t moved = ((count.AsInt() % size) + size) % size;
  return Append(machine, list.From(size - moved), list.Slice(0, size - moved));
}

Value Replicate(Machine& machine, Value count, Value item) {
  const size_t size = Clamp(count, kMaxLength + 1);
  return Build(machine, size, [&](Value* out) { return std::fill_n(out, size, item); });
}

Value UndoReplicate(Machine& machine, Value list, Value* arguments) {
  if (!std::ranges::all_of(list, [&](Value item) { return Equal(item, list[0], machine.fuel()); }))
    return Value::Failed(Failure::kBadArgument);
  arguments[0] = Length(list);
  if (!list.empty()) arguments[1] = list[0];
  return Value::Bool(list.size() > 1);
}

Value UndoJoin(Machine& machine, Value list, Value* arguments) {
  static const Native split = FindBuiltin("split")->builtin().native;
  arguments[1] = split(machine, std::array{arguments[0], list}.data());
  return arguments[1].failed() ? arguments[1] : Value::Bool(arguments[1].size() > 1);
}

Value Join(Machine& machine, Value separator, Value lists) {
  if (lists.empty()) return lists;
  machine.Touch(2 * lists.size());
  size_t size = separator.size() * (lists.size() - 1);
  for (const Value list : lists) size += list.size();
  return Build(machine, size, [&](Value* out) {
    out = CopyItems(lists[0], out);
    for (const Value list : lists.From(1)) out = CopyItems(list, CopyItems(separator, out));
    return out;
  });
}

Value Concat(Machine& machine, Value lists) { return Join(machine, Value::Empty(), lists); }

Value Zip(Machine& machine, Value firsts, Value seconds) {
  const size_t size = std::min(firsts.size(), seconds.size());
  Value* pairs = machine.Allocate(size);
  if (pairs == nullptr) return machine.GiveUp();
  for (size_t i = 0; i < size; ++i) {
    Value* pair = machine.Allocate(2);
    if (pair == nullptr) return machine.GiveUp();
    pair[0] = firsts[i];
    pair[1] = seconds[i];
    pairs[i] = Value::Sequence(pair, 2);
  }
  machine.Touch(2 * size);
  return Value::Sequence(pairs, size);
}

constexpr std::string_view kByCount = "int -> [a] -> [a]";
constexpr std::array kLists{
    Row<Nil>("nil", "[a]", kUsual, "", "", "The empty list."),
    Row<Cons>("(cons x xs)", "a -> [a] -> [a]", kEveryday, "", "", "x followed by the items of xs.",
              kNoShorter),
    Row<Car>("(car xs)", "[a] -> a", kEveryday, "$0[0]", "$0 = [$r|_]",
             "The first item. Fails if there is none.", kPartial),
    Row<Cdr>("(cdr xs)", "[a] -> [a]", kEveryday, "_tail($0)", "$0 = [_|$r]",
             "All but the first item. Fails if there is none.", kPartial),
    Row<Last>("(last xs)", "[a] -> a", kUsual, "$0[-1]", "last($0, $r)",
              "The last item. Fails if there is none.", kPartial),
    Row<Init>("(init xs)", "[a] -> [a]", kUsual, "_all_but_last($0)", "all_but_last($0, $r)",
              "All but the last item. Fails if there is none.", kPartial),
    Row<IsNull>("(null? xs)", "[a] -> bool", kUsual, "not $0", "$0 == []",
                "Whether the list is empty."),
    Row<LengthOf>("(length xs)", "[a] -> int", kEveryday, "len($0)", "length($0, $r)",
                  "The number of items."),
    Row<Nth>("(nth i xs)", "int -> [a] -> a", kEveryday, "$1[_index($0)]", "item_at($0, $1, $r)",
             "Item i, from 0. Fails if there is none.", kPartial)
        .With({.solve = UndoNth, .given = 1}),
    Row<Take>("(take n xs)", kByCount, kEveryday, "$1[:max($0, 0)]", "split_at($0, $1, $r, _)",
              "The first n items, or all if there are fewer. A negative n counts as 0.")
        .With({.solve = UndoCut<true>, .given = 1}),
    Row<Drop>("(drop n xs)", kByCount, kEveryday, "$1[max($0, 0):]", "split_at($0, $1, _, $r)",
              "What `take` leaves.")
        .With({.solve = UndoCut<false>, .given = 1}),
    Row<TakeLast>("(take-last n xs)", kByCount, kRare, "_take_last($0, $1)",
                  "split_from_end($0, $1, _, $r)", "As `take`, from the end."),
    Row<DropLast>("(drop-last n xs)", kByCount, kRare, "_drop_last($0, $1)",
                  "split_from_end($0, $1, $r, _)", "What `take-last` leaves."),
    Row<Append>("(append xs ys)", "[a] -> [a] -> [a]", kEveryday, "$0 + $1", "append($0, $1, $r)",
                "The items of xs, then those of ys.", kNoShorter),
    Row<Reverse>("(reverse xs)", "[a] -> [a]", kUsual, "$0[::-1]", "reverse($0, $r)",
                 "The items, last first.", kSameLength)
        .With({.solve = UndoReverse}),
    Row<InsertAt>("(insert-at i x xs)", "int -> a -> [a] -> [a]", kRare, "_insert_at($0, $1, $2)",
                  "insert_at($0, $1, $2, $r)",
                  "xs with x before item i, or last if there is none. Fails if i is negative.",
                  kPartial | kNotTextual | kNoShorter | kPythonLists),
    Row<RemoveAt>("(remove-at i xs)", kByCount, kRare, "_remove_at($0, $1)",
                  "splice_at($0, [], $1, $r)",
                  "xs without item i, if it has one. Fails if i is negative.",
                  kPartial | kNotTextual | kNoLonger),
    Row<SetAt>("(set-at i x xs)", "int -> a -> [a] -> [a]", kRare, "_set_at($0, $1, $2)",
               "splice_at($0, [$1], $2, $r)",
               "xs with x in place of item i, if it has one. Fails if i is negative.",
               kPartial | kNotTextual | kSameLength | kPythonLists),
    Row<Every>("(every n xs)", kByCount, kRare, "_every($0, $1)", "every_nth($0, $1, $r)",
               "Items 0, n, 2n and so on. Fails unless n is positive.",
               kPartial | kNotTextual | kNoLonger),
    Row<Rotate>(
        "(rotate n xs)", kByCount, kRare, "_rotate($0, $1)", "rotate_right($0, $1, $r)",
        "xs with its last item moved to the front n times; a negative n goes the other way.",
        kNotTextual | kSameLength),
    Row<Replicate>("(replicate n x)", "int -> a -> [a]", kUsual, "[$1] * $0", "copies($0, $1, $r)",
                   "n copies of x. A negative n counts as 0.")
        .With({.solve = UndoReplicate}),
    Row<Concat>("(concat xss)", "[[a]] -> [a]", kUsual, "list(chain.from_iterable(@0))",
                "append($0, $r)", "The lists end to end."),
    Row<Join>("(join sep xss)", "[a] -> [[a]] -> [a]", kUsual, "_join($0, $1)",
              "join_with($0, $1, $r)", "The lists or texts end to end, with sep between them.",
              kTextual)
        .With({.solve = UndoJoin, .given = 0, .given_is_constant = true}),
    Row<Zip>("(zip xs ys)", "[a] -> [b] -> [(a, b)]", kRare, "list(zip(@0, @1))",
             "zip_with(pair_of, $0, $1, $r)",
             "The items in pairs, as far as the shorter list goes.", kNotTextual),
};

}  // namespace

std::span<const Builtin> Lists() { return kLists; }

}  // namespace levin::builtins
