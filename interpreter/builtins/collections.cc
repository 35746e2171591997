// The built-ins that compare the items of lists and texts.
#include "interpreter/builtins/tables.h"
#include "interpreter/hash.h"

namespace levin::builtins {
namespace {

constexpr size_t kAbsent = SIZE_MAX;

size_t PlaceOf(Machine& machine, Value item, Value list) {
  size_t place = 0;
  while (place < list.size() && !Equal(item, list[place], machine.fuel())) ++place;
  machine.Touch(place);
  return place < list.size() ? place : kAbsent;
}

// Where `part` first occurs in `list`, from `start` on.
size_t PlaceOfPart(Machine& machine, Value part, Value list, size_t start) {
  size_t place = start;
  for (; place + part.size() <= list.size() && machine.fuel() >= 0; ++place) {
    if (part.empty() || (Equal(part[0], list[place], machine.fuel()) &&
                         Equal(part, list.Slice(place, part.size()), machine.fuel()))) {
      machine.Touch(place - start);
      return place;
    }
  }
  machine.Touch(place - start);
  return kAbsent;
}

Value PlaceOrFailure(size_t place) {
  return place == kAbsent ? Value::Failed(Failure::kBadArgument)
                          : Value::Small(static_cast<int64_t>(place));
}

Value IsMember(Machine& machine, Value item, Value list) {
  return Value::Bool(PlaceOf(machine, item, list) != kAbsent);
}
Value Index(Machine& machine, Value item, Value list) {
  return PlaceOrFailure(PlaceOf(machine, item, list));
}
Value HasPart(Machine& machine, Value part, Value list) {
  return Value::Bool(PlaceOfPart(machine, part, list, 0) != kAbsent);
}
Value Find(Machine& machine, Value part, Value list) {
  return PlaceOrFailure(PlaceOfPart(machine, part, list, 0));
}

Value Count(Machine& machine, Value item, Value list) {
  machine.Touch(list.size());
  return Value::Small(
      std::ranges::count_if(list, [&](Value other) { return Equal(item, other, machine.fuel()); }));
}

Value Remove(Machine& machine, Value item, Value list) {
  const size_t place = PlaceOf(machine, item, list);
  if (place == kAbsent) return list;
  return Build(machine, list.size() - 1, [&](Value* out) {
    return CopyItems(list.From(place + 1), CopyItems(list.Slice(0, place), out));
  });
}

template <bool kGreatest>
Value Extreme(Machine& machine, Value list) {
  if (list.empty()) return Value::Failed(Failure::kEmptyList);
  machine.Touch(list.size());
  Value best = list[0];
  for (const Value item : list.From(1)) {
    if (kGreatest ? Less(machine, best, item) : Less(machine, item, best)) best = item;
  }
  return best;
}

Value Sort(Machine& machine, Value list) {
  return Build(machine, list.size(), [&](Value* out) {
    Value* end = CopyItems(list, out);
    SortItems(machine, out, end, [&](Value a, Value b) { return Less(machine, a, b); });
    return end;
  });
}

// The items seen so far are kept in a hash table, so that long lists take linear time.
Value Unique(Machine& machine, Value list) {
  const size_t slots = std::min(std::bit_ceil(2 * list.size() + 1) - 1, kMaxLength);
  Value* seen = machine.Allocate(slots);
  if (seen == nullptr) return machine.GiveUp();
  constexpr Value kVacant = Value::Failed(Failure::kRequested);
  std::fill_n(seen, slots, kVacant);
  return Build(machine, list.size(), [&](Value* out) {
    for (const Value item : list) {
      size_t slot = ((Mix(0, Hash(item, machine.fuel())) & 0xffffffff) * slots) >> 32;
      while (machine.Spend(1) && !seen[slot].failed() && !Equal(seen[slot], item, machine.fuel())) {
        slot = slot + 1 == slots ? 0 : slot + 1;
      }
      if (seen[slot].failed()) *out++ = seen[slot] = item;
    }
    return out;
  });
}

Value Group(Machine& machine, Value list) {
  return Build(machine, list.size(), [&](Value* out) {
    for (size_t start = 0, end = 0; start < list.size(); start = end) {
      ++end;
      while (end < list.size() && Equal(list[start], list[end], machine.fuel())) ++end;
      *out++ = list.Slice(start, end - start);
    }
    return out;
  });
}

// Gives `add` each stretch of `list` between separators, and whether it is the last.
template <typename Add>
Value BetweenSeparators(Machine& machine, Value separator, Value list, const Add& add) {
  if (separator.empty()) return Value::Failed(Failure::kBadArgument);
  Builder built(machine);
  for (size_t start = 0;;) {
    const size_t place = PlaceOfPart(machine, separator, list, start);
    const bool last = place == kAbsent;
    const Value stretch = last ? list.From(start) : list.Slice(start, place - start);
    if (!machine.Spend(1) || !add(built, stretch, last)) return machine.GiveUp();
    if (last) return built.Finish();
    start = place + separator.size();
  }
}

Value Split(Machine& machine, Value separator, Value list) {
  return BetweenSeparators(machine, separator, list,
                           [](Builder& built, Value stretch, bool) { return built.Add(stretch); });
}

Value Replace(Machine& machine, Value old_part, Value new_part, Value list) {
  return BetweenSeparators(machine, old_part, list, [&](Builder& built, Value stretch, bool last) {
    return built.AddAll(stretch) && (last || built.AddAll(new_part));
  });
}

constexpr std::array kCollections{
    Strict<IsMember>("member?", "a -> [a] -> bool", "(member? x xs)", "Whether x is an item of xs.",
                     kCompares),
    Strict<Count>("count", "a -> [a] -> int", "(count x xs)", "How many items equal x.", kCompares),
    Strict<Index>("index", "a -> [a] -> int", "(index x xs)",
                  "The place of the first x, from 0. Fails if there is none.",
                  kPartial | kCompares),
    Strict<Remove>("remove", "a -> [a] -> [a]", "(remove x xs)",
                   "xs without its first x, if it has one.", kCompares),
    Strict<Extreme<false>>("minimum", "[a] -> a", "(minimum xs)",
                           "The least item. Fails if there is none.",
                           kPartial | kNotTextual | kCompares),
    Strict<Extreme<true>>("maximum", "[a] -> a", "(maximum xs)",
                          "The greatest item. Fails if there is none.",
                          kPartial | kNotTextual | kCompares),
    Strict<Sort>("sort", "[a] -> [a]", "(sort xs)", "The items, least first.",
                 kNotTextual | kCompares),
    Strict<Unique>("unique", "[a] -> [a]", "(unique xs)",
                   "The first of each set of equal items, in order.", kNotTextual | kCompares),
    Strict<Group>("group", "[a] -> [[a]]", "(group xs)", "The runs of equal neighbours.",
                  kNotTextual | kCompares),
    Strict<HasPart>("contains?", "[a] -> [a] -> bool", "(contains? part s)",
                    "Whether part occurs in the text or list s.", kTextual | kCompares),
    Strict<Find>("find", "[a] -> [a] -> int", "(find part s)",
                 "Where part first occurs in s, from 0. Fails if it does not.",
                 kPartial | kTextual | kCompares),
    Strict<Split>("split", "[a] -> [a] -> [[a]]", "(split sep s)",
                  "The pieces of s between each sep, empty ones too. Fails if sep is empty.",
                  kPartial | kTextual | kCompares),
    Strict<Replace>("replace", "[a] -> [a] -> [a] -> [a]", "(replace old new s)",
                    "s with new in place of each old, from the left. Fails if old is empty.",
                    kPartial | kTextual | kCompares),
};

}  // namespace

std::span<const Builtin> Collections() { return kCollections; }

}  // namespace levin::builtins
