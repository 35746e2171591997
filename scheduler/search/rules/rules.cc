#include "scheduler/search/rules/rules.h"

#include <algorithm>
#include <cassert>
#include <limits>
#include <vector>

#include "scheduler/judge/regularities.h"
#include "scheduler/search/lines.h"
#include "scheduler/search/members.h"
#include "scheduler/search/sequence/recurrence.h"

namespace levin::search {
namespace {

bool AnyType(Type /*type*/) { return true; }
bool IsInteger(Type type) { return type == Type::Int(); }
bool IsBoolean(Type type) { return type == Type::Bool(); }
bool IsIntegerOrBoolean(Type type) { return IsInteger(type) || IsBoolean(type); }
bool IsText(Type type) { return type == Type::Str(); }
bool MayBeText(Type type) { return IsText(type) || type == Type::Optional(Type::Str()); }
bool IsNamed(Type type) { return type.is_named(); }
bool IsList(Type type) { return type.is_list(); }
bool HasFields(Type type) { return type.is_list() || type.kind() == Type::Kind::kTuple; }
bool IsDecimal(Type type) { return type == Type::Decimal(); }
bool HasConstructors(Type type) {
  return type.is_record() || type.is_union() || type.is_optional();
}
bool IsRecordOrDecimal(Type type) { return type.is_record() || IsDecimal(type); }
bool HasOnlyScalars(const Task& task) {
  return std::ranges::all_of(task.type.parameters(), &Type::is_scalar);
}
bool MayBeKey(Type type) { return type == Type::Str() || type.is_record(); }

bool IsSequence(const Task& task) { return SequenceOf(task).has_value(); }
void InvertRecur(Split& split) {
  if (const auto program = FindRecurrence(*SequenceOf(split.task()), split.meter()))
    split.OfferProgram(*program);
}

// The quick and sure ones come first, since a solution bounds the work of those after it.
std::vector<Rule> ListRules() {
  std::vector<Rule> rules = {
      {"recurrence", "recur", IsInteger, InvertRecur, 30, IsSequence},
      {"fields", "", HasFields, InvertConstructor, 1},
      {"constructor", "", HasConstructors, InvertConstructor, 4},
      {"tiers", "if", IsIntOrDecimal, SplitIntoTiers, 0.1, nullptr, IsRecordOrDecimal},
      {"whole-tiers", "if", IsInteger, SplitIntoTiers, 0.1, HasOnlyScalars},
      {"rate", "*.", IsDecimal, FitRates, 2},
      {"numerals", "parse-int", IsInteger, NameNumeral, 3},
      {"date-parts", "", IsIntegerOrBoolean, NameDateParts, 2, ReadsText},
      {"pattern", "", IsBoolean, FindFormatTest, 1, ReadsText},
      {"threshold", "", IsBoolean, FitThreshold, 0.5},
      {"equality", "=", IsBoolean, InvertEquality, 0.3},
      {"arithmetic", "", IsInteger, InvertArithmetic, 1},
      {"text", "append", IsText, ConcatenateText, 10},
      {"formats", "if", MayBeText, SplitByFormat, 10},
      {"map", "map", IsList, AlignMap, 4},
      {"filter", "filter", IsList, AlignFilter, 4},
      {"groups", "group-while", IsList, AlignGroups, 1},
      {"subtrees", "", IsNamed, DeduceTreeFold, 4, nullptr, CanBeFolded},
      {"tree-fold", "", AnyType, TryTreeFolds, 6, nullptr, CanBeFolded},
  };
  for (const FunctionPtr& function : Builtins()) {
    const std::string_view name = function->builtin_name();
    if (function->builtin().inverse.solve != nullptr)
      rules.push_back({name, name, AnyType, InvertBuiltin, 0.5});
  }
  const std::vector<Rule> slower = {
      {"rewriting", "rewrite", IsList, InvertRewrite, 1.5, IsRewriting},
      {"cut", "", IsList, AlignCuts, 0.3},
      {"concatenation", "", IsList, InvertConcatenation, 1},
      {"scan", "scan", IsList, AlignScan, 0.5},
      {"zip", "zip-with", IsList, AlignZip, 0.7},
      {"expansion", "concat-map", IsList, AlignParts, 1.5},
      {"fold", "", AnyType, InvertFold, 0.5},
      {"peeling", "", IsList, PeelFold, 1},
      {"until", "until", AnyType, InvertUntil, 0.5},
      {"unfold", "unfold", IsList, InvertUnfold, 0.3},
      {"rounds", "until", IsInteger, CountRounds, 1, GivesCounts},
      {"self-calls", "recur", IsInteger, GuessSelfCalls, 0.3, HasScatteredCounts},
      {"two-lists", "cons", IsList, WalkTwoLists, 2, HasTwoLists},
      {"states", "cons", IsList, FollowStates, 2, StartsWithAnInput},
      {"connective", "", IsBoolean, SplitByConnective, 0.7},
      {"sieve", "concat", IsList, AlignSieve, 0.5},
      {"summary", "", AnyType, InvertSummary, 1},
      {"cases", "if", AnyType, SplitIntoCases, 1.5},
      {"table", "", AnyType, LearnTable, 0.1, nullptr, MayBeKey},
  };
  rules.insert(rules.end(), slower.begin(), slower.end());
  assert(rules.size() < std::numeric_limits<RuleSet>::digits);
  return rules;
}

}  // namespace

std::span<const Rule> Rules() {
  static const std::vector<Rule> rules = ListRules();
  return rules;
}

}  // namespace levin::search
