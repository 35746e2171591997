#include "tools/levin/export/python/idioms.h"

#include <algorithm>
#include <array>
#include <utility>

#include "interpreter/builtins.h"
#include "interpreter/rewrite.h"
#include "tools/levin/export/syntax.h"

namespace levin::exports::python {
namespace {

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

const Term& Argument(const Site& site, size_t i) { return site.call.term.children()[i]; }

template <size_t kArgument>
bool Natural(const Site& site) {
  return IsNatural(Argument(site, kArgument));
}
bool Positive(const Site& site) { return IntegerOf(Argument(site, 0)).value_or(0) > 0; }
bool NotEmpty(const Site& site) { return site.facts.HasItems(Argument(site, 0), site.depth); }
bool LiteralFirst(const Site& site) {
  return Argument(site, 0).kind() == Term::Kind::kLiteral &&
         Argument(site, 1).kind() != Term::Kind::kLiteral;
}
// Whether strftime does the same with the format on every system.
bool PortableFormat(const Site& site) {
  if (!LiteralFirst(site)) return false;
  const std::string format = ToUtf8(Argument(site, 0).literal().value());
  for (size_t i = 0; i < format.size(); ++i) {
    if (format[i] < ' ') return false;
    if (format[i] != '%') continue;
    if (std::string_view("YyGmBbVjdAaHIMSp").find(format[++i]) == std::string_view::npos)
      return false;
  }
  return true;
}
bool OnText(const Site& site) { return site.call.children.back().type == Type::Str(); }
bool GivesText(const Site& site) { return site.call.type == Type::Str(); }
bool TextWithOld(const Site& site) { return OnText(site) && NotEmpty(site); }
bool Hashable(const Site& site) {
  const Type item = site.call.type.element();
  return item.is_scalar() || item == Type::Str();
}
// Python cannot order None or a dict.
bool NeedsKey(const Site& site) { return Holds(ComparedType(site.call), IsUnorderedInPython); }
// Python warns of `is` on anything that it can work out beforehand.
bool OnGiven(const Site& site) {
  const Term& argument = Argument(site, 0);
  return argument.kind() == Term::Kind::kVariable ||
         (BuiltinOf(argument) == "get" && argument.function()->subject().is_record());
}
bool Plain(const Site& site) { return HasPlainFunction(site.call); }
bool PlainToText(const Site& site) { return Plain(site) && GivesText(site); }

// A better or a truer way to say a built-in than its row's, where `applies` holds.
struct SpecialCase {
  std::string_view builtin;
  std::string_view pattern;
  bool (*applies)(const Site& site);
};

// The first that applies is taken.
constexpr auto kSpecialCases = std::to_array<SpecialCase>({
    {"<", "$7($0) < $7($1)", NeedsKey},
    {"min", "min($0, $1, key=$7)", NeedsKey},
    {"max", "max($0, $1, key=$7)", NeedsKey},
    {"minimum", "min($0, key=$7)", NeedsKey},
    {"maximum", "max($0, key=$7)", NeedsKey},
    {"sort", "sorted($0, key=$7)", NeedsKey},
    {"sort-by", "sorted($1, key=_after($0, $7))", NeedsKey},
    {"min-by", "min($1, key=_after($0, $7))", NeedsKey},
    {"max-by", "max($1, key=_after($0, $7))", NeedsKey},
    {"=", "$1 == $0", LiteralFirst},
    {"<", "$1 > $0", LiteralFirst},
    {"+", "$1 + $0", LiteralFirst},
    {"add-days", "$1 + timedelta(days=$0)", LiteralFirst},
    {"add-minutes", "$1 + timedelta(minutes=$0)", LiteralFirst},
    {"add-seconds", "$1 + timedelta(seconds=$0)", LiteralFirst},
    {"format-date", "$1.strftime($0)", PortableFormat},
    {"some?", "$0 is not None", OnGiven},
    {"pow", "$0 ** $1", Natural<1>},
    {"cdr", "$0[1:]", NotEmpty},
    {"init", "$0[:-1]", NotEmpty},
    {"nth", "$1[$0]", Natural<0>},
    {"take", "$1[:$0]", Natural<0>},
    {"drop", "$1[$0:]", Natural<0>},
    {"take-last", "$1[-$0:]", Positive},
    {"drop-last", "$1[:-$0]", Positive},
    {"every", "$1[::$0]", Positive},
    {"replicate", "$1 * $0", GivesText},
    {"concat", "\"\".join(@0)", GivesText},
    {"join", "$0.join(@1)", GivesText},
    {"remove", "$1.replace($0, \"\", 1)", OnText},
    {"unique", "\"\".join(dict.fromkeys(@0))", OnText},
    {"unique", "list(dict.fromkeys(@0))", Hashable},
    {"group", "list(map(\"\".join, _runs($0)))", OnText},
    {"group-by", "list(map(\"\".join, _group_by($0, $1)))", OnText},
    {"contains?", "$0 in $1", OnText},
    {"find", "$1.index($0)", OnText},
    {"split", "$1.split($0)", OnText},
    {"replace", "$2.replace($0, $1)", TextWithOld},
    {"replace", "$1.join($2.split($0))", OnText},
    {"map", "[$0 for $8 in @1]", Plain},
    {"filter", "[$8 for $8 in @1 if $0]", Plain},
    {"scan", "\"\".join(accumulate(@1, $0))", OnText},
    {"zip-with", "[$0 for $8 in zip(@1, @2)]", Plain},
    {"concat-map", "\"\".join($0 for $8 in @1)", PlainToText},
    {"concat-map", "[$9 for $8 in @1 for $9 in @0]", Plain},
    {"take-while", "\"\".join(takewhile($0, $1))", OnText},
    {"drop-while", "\"\".join(dropwhile($0, $1))", OnText},
    {"all", "all($0 for $8 in @1)", Plain},
    {"any", "any($0 for $8 in @1)", Plain},
});

// Tests whose opposite has a better pattern than `not`.
constexpr auto kOpposites = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"$0 == $1", "$0 != $1"},
    {"$1 == $0", "$1 != $0"},
    {"$0 < $1", "$0 >= $1"},
    {"$1 > $0", "$1 <= $0"},
    {"$0 % 2 == 0", "$0 % 2 == 1"},
    {"$0 % 2 == 1", "$0 % 2 == 0"},
    {"$0 is not None", "$0 is None"},
    {"re.search($0, $1) is not None", "re.search($0, $1) is None"},
    {"not $0", "len($0) > 0"},
    {"$0 in $1", "$0 not in $1"},
    {"bool(_places($0, $1))", "not _places($0, $1)"},
});

constexpr auto kLoops = std::to_array<Loop>({
    {"fold", 1, 2, 1, 0, "reversed($0)"},
    {"fold-left", 1, 2, 0, 1, "@0"},
    {"paranat", 2, 1, 1, 0, "range($0)"},
    {"paralist", 2, 1, 2, 0, "reversed($0)"},
});

// Whether the arguments appear in order. A comprehension's body is not an argument.
bool KeepsOrder(std::string_view pattern) {
  if (pattern.find("$8") != std::string_view::npos) return true;
  std::string places;
  for (size_t i = 1; i < pattern.size(); ++i) {
    if (pattern[i - 1] == '$' || pattern[i - 1] == '@') places += pattern[i];
  }
  return std::ranges::is_sorted(places);
}

}  // namespace

void Facts::Assume(const Term& condition, bool truth, size_t depth) {
  const std::string_view builtin = BuiltinOf(condition);
  if (builtin == "null?" && !truth) facts_.push_back({condition.children()[0], depth});
  if (builtin == "not") Assume(condition.children()[0], !truth, depth);
  if (builtin == (truth ? "and" : "or")) {
    for (const Term& part : condition.children()) Assume(part, truth, depth);
  }
}

bool Facts::HasItems(const Term& list, size_t depth) const {
  if (list.kind() == Term::Kind::kLiteral) return !list.literal().value().empty();
  if (IsOneOf(BuiltinOf(list), {"cons", "list", "split", "show"})) return !list.children().empty();
  return std::ranges::any_of(facts_, [&](const Fact& fact) {
    return Shift(fact.list, static_cast<int>(depth - fact.depth)) == list;
  });
}

std::string_view PatternAt(const Site& site) {
  const std::string_view builtin = BuiltinOf(site.call.term);
  if (builtin.empty()) return "";
  for (const SpecialCase& special : kSpecialCases) {
    if (special.builtin == builtin && special.applies(site)) return special.pattern;
  }
  return site.call.term.function()->builtin().python;
}

std::string_view OppositeOf(std::string_view pattern) {
  for (const auto& [test, opposite] : kOpposites) {
    if (test == pattern) return opposite;
  }
  return "";
}

const Loop* FindLoop(std::string_view builtin) {
  const auto* loop = std::ranges::find(kLoops, builtin, &Loop::builtin);
  return loop == kLoops.end() ? nullptr : loop;
}

bool ReordersArguments(std::string_view builtin) {
  // A literal that changes places can neither fail nor run for ever.
  const auto reorders = [&](const SpecialCase& special) {
    return special.builtin == builtin && special.applies != LiteralFirst &&
           special.applies != PortableFormat && special.applies != NeedsKey &&
           !KeepsOrder(special.pattern);
  };
  return !builtin.empty() &&
         (FindLoop(builtin) != nullptr || !KeepsOrder(FindBuiltin(builtin)->builtin().python) ||
          std::ranges::any_of(kSpecialCases, reorders));
}

bool HasPlainFunction(const TypedTerm& call) {
  const TypedTerm& function = call.children.front();
  // Any other expression might fail, even where there are no items to call it on.
  return function.term.kind() == Term::Kind::kVariable ||
         (function.term.kind() == Term::Kind::kLambda && !MayHoldClosure(function.children[0]));
}

bool MayHoldClosure(const TypedTerm& term) {
  if (term.type.is_data() && term.type.variable_count() == 0) return false;
  if (term.term.kind() == Term::Kind::kLambda) return true;
  // A built-in only calls the functions that it asks for, and so does a let.
  const auto parameters = BuiltinOf(term.term).empty() ? std::span<const Type>()
                                                       : term.term.function()->type().parameters();
  for (size_t i = 0; i < term.children.size(); ++i) {
    const TypedTerm& child = term.children[i];
    const bool is_called =
        child.term.kind() == Term::Kind::kLambda &&
        (parameters.empty() ? i == 0 && IsLet(term.term) : parameters[i].is_function());
    if (MayHoldClosure(is_called ? child.children[0] : child)) return true;
  }
  return false;
}

bool IsNatural(const Term& number) {
  if (const std::optional<int64_t> literal = IntegerOf(number)) return *literal >= 0;
  const std::string_view builtin = BuiltinOf(number);
  if (IsOneOf(builtin, {"length", "count", "index", "find", "abs", "ord"})) return true;
  if (builtin == "mod") return IsNatural(number.children()[1]);
  if (builtin == "max") return std::ranges::any_of(number.children(), IsNatural);
  return IsOneOf(builtin, {"+", "*", "div", "inc", "min"}) &&
         std::ranges::all_of(number.children(), IsNatural);
}

bool IsUnorderedInPython(Type type) {
  return type.is_optional() || type.is_record() || type.is_union();
}

Type ComparedType(const TypedTerm& call) { return call.children[0].type.result(); }

bool ComparesTuples(const TypedTerm& call) {
  return !BuiltinOf(call.term).empty() && call.term.function()->builtin().compares &&
         (Holds(call.children[0].type, Type::Kind::kTuple) ||
          Holds(call.children[0].type, Type::Kind::kVariable));
}

}  // namespace levin::exports::python
