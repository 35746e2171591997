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

Value Take(Machine& /*machine*/, Value count, Value list) {
  return list.Slice(0, Clamp(count, list.size()));
}
Value Drop(Machine& /*machine*/, Value count, Value list) {
  return list.From(Clamp(count, list.size()));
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
    Strict<Nil>("nil", "[a]", "nil", "The empty list."),
    Strict<Cons>("cons", "a -> [a] -> [a]", "(cons x xs)", "x followed by the items of xs."),
    Strict<Car>("car", "[a] -> a", "(car xs)", "The first item. Fails if there is none.", kPartial),
    Strict<Cdr>("cdr", "[a] -> [a]", "(cdr xs)", "All but the first item. Fails if there is none.",
                kPartial),
    Strict<Last>("last", "[a] -> a", "(last xs)", "The last item. Fails if there is none.",
                 kPartial),
    Strict<Init>("init", "[a] -> [a]", "(init xs)",
                 "All but the last item. Fails if there is none.", kPartial),
    Strict<IsNull>("null?", "[a] -> bool", "(null? xs)", "Whether the list is empty."),
    Strict<LengthOf>("length", "[a] -> int", "(length xs)", "The number of items."),
    Strict<Nth>("nth", "int -> [a] -> a", "(nth i xs)", "Item i, from 0. Fails if there is none.",
                kPartial),
    Strict<Take>("take", kByCount, "(take n xs)",
                 "The first n items, or all if there are fewer. A negative n counts as 0."),
    Strict<Drop>("drop", kByCount, "(drop n xs)", "What `take` leaves."),
    Strict<TakeLast>("take-last", kByCount, "(take-last n xs)", "As `take`, from the end."),
    Strict<DropLast>("drop-last", kByCount, "(drop-last n xs)", "What `take-last` leaves."),
    Strict<Append>("append", "[a] -> [a] -> [a]", "(append xs ys)",
                   "The items of xs, then those of ys."),
    Strict<Reverse>("reverse", "[a] -> [a]", "(reverse xs)", "The items, last first."),
    Strict<InsertAt>("insert-at", "int -> a -> [a] -> [a]", "(insert-at i x xs)",
                     "xs with x before item i, or last if there is none. Fails if i is negative.",
                     kPartial | kNotTextual),
    Strict<RemoveAt>("remove-at", kByCount, "(remove-at i xs)",
                     "xs without item i, if it has one. Fails if i is negative.",
                     kPartial | kNotTextual),
    Strict<SetAt>("set-at", "int -> a -> [a] -> [a]", "(set-at i x xs)",
                  "xs with x in place of item i, if it has one. Fails if i is negative.",
                  kPartial | kNotTextual),
    Strict<Every>("every", kByCount, "(every n xs)",
                  "Items 0, n, 2n and so on. Fails unless n is positive.", kPartial | kNotTextual),
    Strict<Rotate>(
        "rotate", kByCount, "(rotate n xs)",
        "xs with its last item moved to the front n times; a negative n goes the other way.",
        kNotTextual),
    Strict<Replicate>("replicate", "int -> a -> [a]", "(replicate n x)",
                      "n copies of x. A negative n counts as 0."),
    Strict<Concat>("concat", "[[a]] -> [a]", "(concat xss)", "The lists end to end."),
    Strict<Join>("join", "[a] -> [[a]] -> [a]", "(join sep xss)",
                 "The lists or texts end to end, with sep between them.", kTextual),
    Strict<Zip>("zip", "[a] -> [b] -> [(a, b)]", "(zip xs ys)",
                "The items in pairs, as far as the shorter list goes.", kNotTextual),
};

}  // namespace

std::span<const Builtin> Lists() { return kLists; }

}  // namespace levin::builtins
