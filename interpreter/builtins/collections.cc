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

Value Lookup(Machine& machine, Value key, Value table) {
  const Value* row =
      std::ranges::find_if(table, [&](Value pair) { return Equal(key, pair[0], machine.fuel()); });
  machine.Touch(row - table.begin());
  return row == table.end() ? Value::Failed(Failure::kBadArgument) : (*row)[1];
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
    Row<IsMember>("(member? x xs)", "a -> [a] -> bool", kUsual, "$0 in $1", "memberchk($0, $1)",
                  "Whether x is an item of xs.", kCompares),
    Row<Count>("(count x xs)", "a -> [a] -> int", kUsual, "$1.count($0)", "occurrences($0, $1, $r)",
               "How many items equal x.", kCompares),
    Row<Index>("(index x xs)", "a -> [a] -> int", kRare, "$1.index($0)", "place_of([$0], $1, $r)",
               "The place of the first x, from 0. Fails if there is none.", kPartial | kCompares),
    Row<Lookup>("(lookup key table)", "a -> [(a, b)] -> b", kUsual, "_lookup($0, $1)",
                "look_up($0, $1, $r)",
                "The value in the first pair with that key. Fails if there is none.",
                kPartial | kCompares | kForRecords),
    Row<Remove>("(remove x xs)", "a -> [a] -> [a]", kRare, "_remove($0, $1)",
                "without_first($0, $1, $r)", "xs without its first x, if it has one.",
                kCompares | kNoLonger),
    Row<Extreme<false>>("(minimum xs)", "[a] -> a", kUsual, "min(@0)", "min_member($r, $0)",
                        "The least item. Fails if there is none.",
                        kPartial | kNotTextual | kCompares),
    Row<Extreme<true>>("(maximum xs)", "[a] -> a", kUsual, "max(@0)", "max_member($r, $0)",
                       "The greatest item. Fails if there is none.",
                       kPartial | kNotTextual | kCompares),
    Row<Sort>("(sort xs)", "[a] -> [a]", kUsual, "sorted(@0)", "msort($0, $r)",
              "The items, least first.", kNotTextual | kCompares | kSameLength | kPythonLists),
    Row<Unique>("(unique xs)", "[a] -> [a]", kUsual, "_unique($0)", "list_to_set($0, $r)",
                "The first of each set of equal items, in order.",
                kNotTextual | kCompares | kNoLonger),
    Row<Group>("(group xs)", "[a] -> [[a]]", kRare, "_runs($0)", "runs($0, $r)",
               "The runs of equal neighbours.", kNotTextual | kCompares),
    Row<HasPart>("(contains? part s)", "[a] -> [a] -> bool", kRare, "bool(_places($0, $1))",
                 "around($0, $1, _, _)", "Whether part occurs in the text or list s.",
                 kTextual | kCompares),
    Row<Find>("(find part s)", "[a] -> [a] -> int", kRare, "_places($0, $1)[0]",
              "place_of($0, $1, $r)", "Where part first occurs in s, from 0. Fails if it does not.",
              kPartial | kTextual | kCompares),
    Row<Split>("(split sep s)", "[a] -> [a] -> [[a]]", kUsual, "_split($0, $1)",
               "split_on($0, $1, $r)",
               "The pieces of s between each sep, empty ones too. Fails if sep is empty.",
               kPartial | kTextual | kCompares),
    Row<Replace>("(replace old new s)", "[a] -> [a] -> [a] -> [a]", kRare, "_replace($0, $1, $2)",
                 "replace_all($0, $1, $2, $r)",
                 "s with new in place of each old, from the left. Fails if old is empty.",
                 kPartial | kTextual | kCompares),
};

}  // namespace

std::span<const Builtin> Collections() { return kCollections; }

}  // namespace levin::builtins
