#include "tools/levin/export/python/idioms.h"

#include <algorithm>
#include <array>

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
bool OnText(const Site& site) { return site.call.children.back().type == Type::Str(); }
bool GivesText(const Site& site) { return site.call.type == Type::Str(); }
bool TextWithOld(const Site& site) { return OnText(site) && NotEmpty(site); }
bool Hashable(const Site& site) {
  const Type item = site.call.type.element();
  return item == Type::Int() || item == Type::Bool() || item == Type::Char() || item == Type::Str();
}
bool Plain(const Site& site) { return HasPlainFunction(site.call); }
bool PlainToText(const Site& site) { return Plain(site) && GivesText(site); }

constexpr bool kItems = true;

constexpr Idiom Test(std::string_view builtin, std::string_view pattern, std::string_view negated,
                     bool (*applies)(const Site&) = nullptr) {
  return {.builtin = builtin, .pattern = pattern, .applies = applies, .negated = negated};
}

// The first that applies is taken. Each evaluates every argument exactly once, so that it raises
// wherever levin fails. Names that start with an underscore are in helpers.py.
constexpr auto kIdioms = std::to_array<Idiom>({
    Test("=", "$1 == $0", "$1 != $0", LiteralFirst),
    Test("=", "$0 == $1", "$0 != $1"),
    Test("<", "$1 > $0", "$1 <= $0", LiteralFirst),
    Test("<", "$0 < $1", "$0 >= $1"),
    {"min", "min($0, $1)"},
    {"max", "max($0, $1)"},
    {"fail", "_fail()"},

    {"+", "$1 + $0", LiteralFirst},
    {"+", "$0 + $1"},
    {"-", "$0 - $1"},
    {"*", "$0 * $1"},
    {"div", "$0 // $1"},
    {"mod", "$0 % $1"},
    {"pow", "$0 ** $1", Natural<1>},
    {"pow", "_power($0, $1)"},
    {"inc", "$0 + 1"},
    {"dec", "$0 - 1"},
    {"abs", "abs($0)"},
    Test("even?", "$0 % 2 == 0", "$0 % 2 == 1"),
    Test("odd?", "$0 % 2 == 1", "$0 % 2 == 0"),
    {"prime?", "_is_prime($0)"},
    {"square?", "_is_square($0)"},
    {"sum", "sum(@0)"},
    {"product", "prod(@0)"},
    {"range", "list(range($0))"},
    {"from-to", "list(range($0, $1 + 1))"},

    {"car", "$0[0]"},
    {"cdr", "$0[1:]", NotEmpty},
    {"cdr", "_tail($0)"},
    {"last", "$0[-1]"},
    {"init", "$0[:-1]", NotEmpty},
    {"init", "_all_but_last($0)"},
    Test("null?", "not $0", "len($0) > 0"),
    {"length", "len($0)"},
    {"nth", "$1[$0]", Natural<0>},
    {"nth", "$1[_index($0)]"},
    {"take", "$1[:$0]", Natural<0>},
    {"take", "$1[:max($0, 0)]"},
    {"drop", "$1[$0:]", Natural<0>},
    {"drop", "$1[max($0, 0):]"},
    {"take-last", "$1[-$0:]", Positive},
    {"take-last", "_take_last($0, $1)"},
    {"drop-last", "$1[:-$0]", Positive},
    {"drop-last", "_drop_last($0, $1)"},
    {"append", "$0 + $1"},
    {"reverse", "$0[::-1]"},
    {"insert-at", "_insert_at($0, $1, $2)", nullptr, kItems},
    {"remove-at", "_remove_at($0, $1)"},
    {"set-at", "_set_at($0, $1, $2)", nullptr, kItems},
    {"every", "$1[::$0]", Positive},
    {"every", "_every($0, $1)"},
    {"rotate", "_rotate($0, $1)"},
    {"replicate", "$1 * $0", GivesText},
    {"replicate", "[$1] * $0"},
    {"concat", "\"\".join(@0)", GivesText},
    {"concat", "list(chain.from_iterable(@0))"},
    {"join", "$0.join(@1)", GivesText},
    {"join", "_join($0, $1)"},
    {"zip", "list(zip(@0, @1))"},

    Test("member?", "$0 in $1", "$0 not in $1"),
    {"count", "$1.count($0)"},
    {"index", "$1.index($0)"},
    {"remove", "$1.replace($0, \"\", 1)", OnText},
    {"remove", "_remove($0, $1)"},
    {"minimum", "min(@0)"},
    {"maximum", "max(@0)"},
    {"sort", "sorted(@0)", nullptr, kItems},
    {"unique", "\"\".join(dict.fromkeys(@0))", OnText},
    {"unique", "list(dict.fromkeys(@0))", Hashable},
    {"unique", "_unique($0)"},
    {"group", "list(map(\"\".join, _runs($0)))", OnText},
    {"group", "_runs($0)"},
    Test("contains?", "$0 in $1", "$0 not in $1", OnText),
    Test("contains?", "bool(_places($0, $1))", "not _places($0, $1)"),
    {"find", "$1.index($0)", OnText},
    {"find", "_places($0, $1)[0]"},
    {"split", "$1.split($0)", OnText},
    {"split", "_split($0, $1)"},
    {"replace", "$2.replace($0, $1)", TextWithOld},
    {"replace", "$1.join($2.split($0))", OnText},
    {"replace", "_replace($0, $1, $2)"},

    {"map", "[$0 for $8 in @1]", Plain, kItems},
    {"map", "list(map($0, @1))", nullptr, kItems},
    {"filter", "[$8 for $8 in @1 if $0]", Plain, kItems},
    {"filter", "list(filter($0, @1))", nullptr, kItems},
    {"fold", "_fold($0, $1, $2)"},
    {"fold-left", "reduce($0, @2, $1)"},
    {"scan", "\"\".join(accumulate(@1, $0))", OnText},
    {"scan", "list(accumulate(@1, $0))"},
    {"zip-with", "[$0 for $8 in zip(@1, @2)]", Plain, kItems},
    {"zip-with", "list(map($0, @1, @2))", nullptr, kItems},
    {"concat-map", "\"\".join($0 for $8 in @1)", PlainToText},
    {"concat-map", "[$9 for $8 in @1 for $9 in @0]", Plain},
    {"concat-map", "_concat_map($0, $1)", nullptr, kItems},
    {"take-while", "\"\".join(takewhile($0, $1))", OnText},
    {"take-while", "list(takewhile($0, @1))"},
    {"drop-while", "\"\".join(dropwhile($0, $1))", OnText},
    {"drop-while", "list(dropwhile($0, @1))"},
    {"all", "all($0 for $8 in @1)", Plain},
    {"all", "all(map($0, @1))"},
    {"any", "any($0 for $8 in @1)", Plain},
    {"any", "any(map($0, @1))"},
    {"sort-by", "sorted(@1, key=$0)", nullptr, kItems},
    {"unfold", "_unfold($0, $1, $2, $3)", nullptr, kItems},
    {"paranat", "_paranat($0, $1, $2)"},
    {"paralist", "_paralist($0, $1, $2)"},
    {"analist", "_analist($0, $1)", nullptr, kItems},

    {"upper", "$0.upper()"},
    {"lower", "$0.lower()"},
    {"capitalize", "_capitalize($0)"},
    {"trim", "$0.strip()"},
    {"words", "$0.split()"},
    {"show", "str($0)"},
    {"parse-int", "_parse_int($0)"},
    {"digit?", "$0.isdecimal()"},
    {"letter?", "$0.isalpha()"},
    {"upper?", "$0.isupper()"},
    {"ord", "ord($0)"},
    {"chr", "_character($0)"},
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

const Idiom* FindIdiom(const Site& site) {
  const std::string_view builtin = BuiltinOf(site.call.term);
  for (const Idiom& idiom : kIdioms) {
    if (idiom.builtin == builtin && (idiom.applies == nullptr || idiom.applies(site)))
      return &idiom;
  }
  return nullptr;
}

const Loop* FindLoop(std::string_view builtin) {
  const auto* loop = std::ranges::find(kLoops, builtin, &Loop::builtin);
  return loop == kLoops.end() ? nullptr : loop;
}

bool ReordersArguments(std::string_view builtin) {
  // A literal that changes places can neither fail nor run for ever.
  return FindLoop(builtin) != nullptr || std::ranges::any_of(kIdioms, [&](const Idiom& idiom) {
           return idiom.builtin == builtin && idiom.applies != LiteralFirst &&
                  !KeepsOrder(idiom.pattern);
         });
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

bool ComparesTuples(const TypedTerm& call) {
  return IsOneOf(BuiltinOf(call.term), {"=", "<", "min", "max", "member?", "count", "index",
                                        "remove", "minimum", "maximum", "sort", "unique", "group",
                                        "contains?", "find", "split", "replace", "sort-by"}) &&
         (Holds(call.children[0].type, Type::Kind::kTuple) ||
          Holds(call.children[0].type, Type::Kind::kVariable));
}

bool Holds(Type type, Type::Kind kind) {
  return type.kind() == kind ||
         std::ranges::any_of(type.arguments(), [&](Type inner) { return Holds(inner, kind); });
}

}  // namespace levin::exports::python
