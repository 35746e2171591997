#include "scheduler/learning/traits.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>

namespace levin {
namespace {

// Stored with library entries, so the numbering must not change.
enum TraitBit : uint8_t {
  kHasText,
  kHasTuples,
  kHasNestedLists,
  kTakesScalar,
  kTakesList,
  kTakesSeveral,
  kGivesBool,
  kGivesInt,
  kGivesList,
  kPicksItem,
  kFirstListRelation,
};

// Enough of the data to tell, however large the task.
constexpr size_t kExamplesLookedAt = 12;
constexpr size_t kLongestListLookedAt = 128;

constexpr Traits Flag(unsigned bit, bool set) { return set ? Traits{1} << bit : 0; }

bool SameValue(Value a, Value b) { return Equal(a, b); }

bool HasItem(Value list, Value item) {
  return std::ranges::any_of(list, [&](Value other) { return Equal(item, other); });
}

bool IsSubsequence(Value part, Value whole) {
  size_t matched = 0;
  for (const Value item : whole) {
    if (matched < part.size() && Equal(item, part[matched])) ++matched;
  }
  return matched == part.size();
}

bool IsPrefix(Value part, Value whole) {
  return part.size() <= whole.size() && Equal(part, whole.Slice(0, part.size()));
}

bool IsSuffix(Value part, Value whole) {
  return part.size() <= whole.size() && Equal(part, whole.From(whole.size() - part.size()));
}

struct ListRelation {
  bool needs_same_type;
  bool (*holds)(Value input, Value output);
};

constexpr std::array<ListRelation, 9> kListRelations = {{
    {false, [](Value in, Value out) { return out.size() <= in.size(); }},
    {false, [](Value in, Value out) { return out.size() >= in.size(); }},
    {false, [](Value in, Value out) { return out.size() == in.size(); }},
    {true, [](Value in, Value out) { return IsSubsequence(out, in); }},
    {true, [](Value in, Value out) { return IsSubsequence(in, out); }},
    {true, [](Value in, Value out) { return IsPrefix(out, in); }},
    {true, [](Value in, Value out) { return IsSuffix(out, in); }},
    {true,
     [](Value in, Value out) {
       return std::ranges::all_of(out, [&](Value item) { return HasItem(in, item); });
     }},
    {true, [](Value in, Value out) { return std::ranges::is_permutation(in, out, SameValue); }},
}};

// The relations that hold between a list input and the output in every example.
Traits RelationsTo(const Task& task, size_t input) {
  const Type list = task.type.parameters()[input];
  const Type result = task.type.result();
  const auto always = [&](bool (*holds)(Value, Value)) {
    const size_t count = std::min(task.examples.size(), kExamplesLookedAt);
    return std::ranges::all_of(std::span(task.examples).first(count), [&](const Example& example) {
      const Value in = example.inputs[input].value();
      return in.size() > kLongestListLookedAt || holds(in, example.output.value());
    });
  };

  Traits traits = Flag(kPicksItem, result == list.element() && always(HasItem));
  if (!result.is_list()) return traits;
  unsigned bit = kFirstListRelation;
  for (const ListRelation& relation : kListRelations) {
    traits |= Flag(bit++, (list == result || !relation.needs_same_type) && always(relation.holds));
  }
  return traits;
}

}  // namespace

Traits TraitsOf(const Task& task) {
  const std::span<const Type> parameters = task.type.parameters();
  const Type result = task.type.result();
  Traits traits = MaterialsOf(task.type) | Flag(kTakesSeveral, parameters.size() > 1) |
                  Flag(kGivesBool, result == Type::Bool()) |
                  Flag(kGivesInt, result == Type::Int()) | Flag(kGivesList, result.is_list());
  for (size_t i = 0; i < parameters.size(); ++i) {
    traits |= parameters[i].is_list() ? Flag(kTakesList, true) | RelationsTo(task, i)
                                      : Flag(kTakesScalar, true);
  }
  return traits;
}

Traits MaterialsOf(Type type) {
  Traits traits = Flag(kHasText, type == Type::Char()) |
                  Flag(kHasTuples, type.kind() == Type::Kind::kTuple) |
                  Flag(kHasNestedLists, type.is_list() && type.element().is_list());
  for (const Type argument : type.arguments()) traits |= MaterialsOf(argument);
  return traits;
}

double Similarity(Traits a, Traits b) { return std::exp2(-0.5 * std::popcount(a ^ b)); }

}  // namespace levin
