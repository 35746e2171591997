// The tables of built-ins, and what their definitions share.
//
// A built-in is an ordinary C++ function of a Machine and its arguments. None of those is a
// failure.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "interpreter/builtins.h"

namespace levin::builtins {

std::span<const Builtin> Logic();
std::span<const Builtin> Numbers();
std::span<const Builtin> Lists();
std::span<const Builtin> Collections();
std::span<const Builtin> HigherOrder();
std::span<const Builtin> Iteration();
std::span<const Builtin> Text();
std::span<const Builtin> Matching();
std::span<const Builtin> Dates();
std::span<const Builtin> Decimals();
std::span<const Builtin> Numerals();
std::span<const Builtin> Optionals();

// Prices in the set `core`.
inline constexpr double kEveryday = 4;
inline constexpr double kUsual = 5;
inline constexpr double kRare = 7;
// Rules work out its arguments, so plain enumeration need seldom try it.
inline constexpr double kByRule = 9;
inline constexpr double kNotInCore = 0;

// The flags of a row. Builtin says what they mean; each of its enums takes two bits.
enum Traits : uint16_t {
  kPartial = 1,
  kCommutative = 2,
  kCompares = 4,
  kPythonLists = 8,
  kTextual = 1 << 4,
  kNotTextual = 2 << 4,
  kForRecords = 3 << 4,
  kSameLength = 1 << 6,
  kNoLonger = 2 << 6,
  kNoShorter = 3 << 6,
  kNeedsFirst = 1 << 8,
  kNeedsLast = 2 << 8,
};

// A row without a meaning of its own. The name is the first word of `usage`.
constexpr Builtin Form(std::string_view usage, std::string_view type, double price,
                       std::string_view summary, int traits = 0) {
  const std::string_view call = usage.substr(usage.starts_with('(') ? 1 : 0);
  return {.name = call.substr(0, call.find_first_of(" )")),
          .type = type,
          .usage = usage,
          .summary = summary,
          .price = price,
          .commutative = (traits & kCommutative) != 0,
          .partial = (traits & kPartial) != 0,
          .compares = (traits & kCompares) != 0,
          .python_lists = (traits & kPythonLists) != 0,
          .habit = static_cast<Builtin::Habit>(traits / kTextual % 4),
          .length = static_cast<Builtin::Length>(traits / kSameLength % 4),
          .needs = static_cast<Builtin::Needs>(traits / kNeedsFirst % 4)};
}

inline constexpr Builtin kListFamily =
    Form("(list x ...)", "a -> [a]", kEveryday, "The list of its arguments.");
inline constexpr Builtin kTupleFamily =
    Form("(tuple a b ...)", "a -> b -> (a, b)", kUsual, "The tuple of its two or more arguments.");
inline constexpr Builtin kGetFamily =
    Form("(get K t)", "(a, b) -> a", kEveryday,
         "Field K of a tuple, from 0, or the field of a record called K.");
inline constexpr Builtin kRecordFamily =
    Form("(record (name x) ...)", "a -> {name: a}", kEveryday, "The record with those fields.");
inline constexpr Builtin kMakeFamily =
    Form("(make node x ...)", "tree -> int -> tree -> tree", kEveryday,
         "A value of a declared type, by the constructor `node`.");
inline constexpr Builtin kCaseFamily =
    Form("(case t (leaf x) (node f) ...)", "tree -> a -> (tree -> int -> tree -> a) -> a", kUsual,
         "x if t is a leaf, and f of its fields if it is a node. x is evaluated in any case.");
inline constexpr Builtin kFoldFamily =
    Form("(fold-tree t (leaf x) (node f) ...)", "tree -> a -> (a -> int -> a -> a) -> a", kEveryday,
         "As `case`, but f gets the result for each tree within the fields in place of that tree.");

inline constexpr Builtin kItemsFamily =
    Form("(tree-items t)", "tree -> [int]", kEveryday,
         "The fields of a tree other than its subtrees, from the left, if they are of one type. Of "
         "a record that contains itself, every such record, outermost first.");
inline constexpr Builtin kDepthsFamily =
    Form("(tree-depths t)", "tree -> [int]", kUsual,
         "The depth of each of those items, from 0 at the root.");

// Makes the two entry points of a built-in from the C++ function that says what it means.
template <auto kMeaning>
struct Entry;

template <typename... Values, Value (*kMeaning)(Machine&, Values...)>
struct Entry<kMeaning> {
  static constexpr size_t kArity = sizeof...(Values);

  static Value Native(Machine& machine, [[maybe_unused]] const Value* arguments) {
    return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
      return kMeaning(machine, arguments[kIndex]...);
    }(std::make_index_sequence<kArity>());
  }

  static Value Run(const Code& code, Machine& machine, const Value* frame) {
    std::array<Value, kArity + 1> arguments;
#pragma GCC unroll 4
    for (size_t i = 0; i != kArity; ++i) {
      arguments[i] = code.children[i]->Run(machine, frame);
      if (arguments[i].failed()) return arguments[i];
    }
    --machine.fuel();
    return Native(machine, arguments.data());
  }
};

template <auto kMeaning>
constexpr Builtin Row(std::string_view usage, std::string_view type, double price,
                      std::string_view python, std::string_view prolog, std::string_view summary,
                      int traits = 0) {
  Builtin row = Form(usage, type, price, summary, traits);
  row.python = python;
  row.prolog = prolog;
  row.native = Entry<kMeaning>::Native;
  row.runner = Entry<kMeaning>::Run;
  return row;
}

inline Value Length(Value sequence) { return Value::Small(static_cast<int64_t>(sequence.size())); }

inline bool Less(Machine& machine, Value a, Value b) {
  if (a.is_small() && b.is_small()) return a.AsInt() < b.AsInt();
  return Compare(a, b, machine.fuel()) < 0;
}

// A new sequence of at most `capacity` items. `fill` writes them and returns their end.
template <typename Fill>
Value Build(Machine& machine, size_t capacity, const Fill& fill) {
  Value* items = machine.Allocate(capacity);
  if (items == nullptr) return machine.GiveUp();
  return Value::Sequence(items, fill(items) - items);
}

inline Value BuildText(Machine& machine, std::u32string_view text) {
  return Build(machine, text.size(),
               [&](Value* out) { return std::ranges::transform(text, out, Value::Small).out; });
}

// Sorts stably. Short lists, which are most, need no buffer.
template <typename Before>
void SortItems(Machine& machine, Value* first, Value* last, const Before& before) {
  constexpr ptrdiff_t kShort = 24;
  machine.Touch((last - first) * std::bit_width(static_cast<size_t>(last - first)));
  if (last - first > kShort) return std::stable_sort(first, last, before);
  for (Value* next = first; next != last; ++next) {
    const Value item = *next;
    Value* place = next;
    for (; place != first && before(item, place[-1]); --place) *place = place[-1];
    *place = item;
  }
}

// A sequence whose length is not known in advance.
class Builder {
 public:
  explicit Builder(Machine& machine) : machine_(machine) {}

  // False means that the caller must return GiveUp().
  [[nodiscard]] bool Add(Value item) { return AddAll(Value::Sequence(&item, 1)); }
  [[nodiscard]] bool AddAll(Value items) {
    const size_t needed = size_ + items.size();
    if (needed > capacity_) {
      capacity_ = std::max(needed, std::min(2 * needed + 6, kMaxLength));
      Value* grown = machine_.Allocate(capacity_);
      if (grown == nullptr) return false;
      CopyItems(Finish(), grown);
      items_ = grown;
    }
    CopyItems(items, items_ + size_);
    size_ = needed;
    return true;
  }
  Value Finish() const { return Value::Sequence(items_, size_); }

 private:
  Machine& machine_;
  Value* items_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace levin::builtins
