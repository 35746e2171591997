#include "tools/levin/export/prolog/idioms.h"

#include <fmt/format.h>

#include <array>

#include "tools/levin/export/syntax.h"

namespace levin::exports::prolog {
namespace {

using enum Idiom::Kind;

bool OnIntegers(const TypedTerm& call) { return call.children[0].type == Type::Int(); }
bool ByPositive(const TypedTerm& call) { return IntegerOf(call.children[1].term).value_or(0) > 0; }

// The first that applies is taken. Predicates that SWI-Prolog lacks are in helpers.pl.
constexpr auto kIdioms = std::to_array<Idiom>({
    {"=", kComparison, "$0 =:= $1", OnIntegers},
    {"=", kTest, "$0 == $1"},
    {"<", kComparison, "$0 < $1", OnIntegers},
    {"<", kTest, "$0 @< $1"},
    {"min", kArithmetic, "min($0, $1)", OnIntegers},
    {"min", kGoal, "lesser($0, $1, $r)"},
    {"max", kArithmetic, "max($0, $1)", OnIntegers},
    {"max", kGoal, "greater($0, $1, $r)"},
    {"fail", kGoal, "no_result($r)"},

    {"+", kArithmetic, "$0 + $1"},
    {"-", kArithmetic, "$0 - $1"},
    {"*", kArithmetic, "$0 * $1"},
    {"div", kArithmetic, "$0 div $1", ByPositive},
    {"div", kGoal, "quotient($0, $1, $r)"},
    {"mod", kArithmetic, "$0 mod $1", ByPositive},
    {"mod", kGoal, "modulo($0, $1, $r)"},
    {"pow", kArithmetic, "$0 ^ $1", ByPositive},
    {"pow", kGoal, "raised($0, $1, $r)"},
    {"inc", kArithmetic, "$0 + 1"},
    {"dec", kArithmetic, "$0 - 1"},
    {"abs", kArithmetic, "abs($0)"},
    {"even?", kComparison, "$0 mod 2 =:= 0"},
    {"odd?", kComparison, "$0 mod 2 =:= 1"},
    {"prime?", kTest, "prime($0)"},
    {"square?", kTest, "perfect_square($0)"},
    {"sum", kGoal, "sum_list($0, $r)"},
    {"product", kGoal, "product_list($0, $r)"},
    {"range", kGoal, "numbers_below($0, $r)"},
    {"from-to", kGoal, "from_to($0, $1, $r)"},

    {"car", kGoal, "$0 = [$r|_]"},
    {"cdr", kGoal, "$0 = [_|$r]"},
    {"last", kGoal, "last($0, $r)"},
    {"init", kGoal, "all_but_last($0, $r)"},
    {"null?", kTest, "$0 == []"},
    {"length", kGoal, "length($0, $r)"},
    {"nth", kGoal, "item_at($0, $1, $r)"},
    {"take", kGoal, "split_at($0, $1, $r, _)"},
    {"drop", kGoal, "split_at($0, $1, _, $r)"},
    {"take-last", kGoal, "split_from_end($0, $1, _, $r)"},
    {"drop-last", kGoal, "split_from_end($0, $1, $r, _)"},
    {"append", kGoal, "append($0, $1, $r)"},
    {"reverse", kGoal, "reverse($0, $r)"},
    {"insert-at", kGoal, "insert_at($0, $1, $2, $r)"},
    {"remove-at", kGoal, "splice_at($0, [], $1, $r)"},
    {"set-at", kGoal, "splice_at($0, [$1], $2, $r)"},
    {"every", kGoal, "every_nth($0, $1, $r)"},
    {"rotate", kGoal, "rotate_right($0, $1, $r)"},
    {"replicate", kGoal, "copies($0, $1, $r)"},
    {"concat", kGoal, "append($0, $r)"},
    {"join", kGoal, "join_with($0, $1, $r)"},
    {"zip", kGoal, "zip_with(pair_of, $0, $1, $r)"},

    {"member?", kTest, "memberchk($0, $1)"},
    {"count", kGoal, "occurrences($0, $1, $r)"},
    {"index", kGoal, "place_of([$0], $1, $r)"},
    {"remove", kGoal, "without_first($0, $1, $r)"},
    {"minimum", kGoal, "min_member($r, $0)"},
    {"maximum", kGoal, "max_member($r, $0)"},
    {"sort", kGoal, "msort($0, $r)"},
    {"unique", kGoal, "list_to_set($0, $r)"},
    {"group", kGoal, "runs($0, $r)"},
    {"contains?", kTest, "around($0, $1, _, _)"},
    {"find", kGoal, "place_of($0, $1, $r)"},
    {"split", kGoal, "split_on($0, $1, $r)"},
    {"replace", kGoal, "replace_all($0, $1, $2, $r)"},

    {"map", kGoal, "maplist($0, $1, $r)"},
    {"filter", kGoal, "keep_if($0, $1, $r)"},
    {"fold", kGoal, "fold_right($0, $1, $2, $r)"},
    {"fold-left", kGoal, "fold_left($0, $1, $2, $r)"},
    {"scan", kGoal, "running_totals($0, $1, $r)"},
    {"zip-with", kGoal, "zip_with($0, $1, $2, $r)"},
    {"concat-map", kGoal, "concat_map($0, $1, $r)"},
    {"take-while", kGoal, "span($0, $1, $r, _)"},
    {"drop-while", kGoal, "span($0, $1, _, $r)"},
    {"all", kGoal, "holds_for_all($0, $1, $r)"},
    {"any", kGoal, "holds_for_any($0, $1, $r)"},
    {"sort-by", kGoal, "sort_by($0, $1, $r)"},
    {"unfold", kGoal, "unfold($0, $1, $2, $3, $r)"},
    {"paranat", kGoal, "paranat($0, $1, $2, $r)"},
    {"paralist", kGoal, "paralist($0, $1, $2, $r)"},
    {"analist", kGoal, "analist($0, $1, $r)"},

    {"upper", kGoal, "upper_case($0, $r)"},
    {"lower", kGoal, "lower_case($0, $r)"},
    {"capitalize", kGoal, "capitalized($0, $r)"},
    {"trim", kGoal, "trimmed($0, $r)"},
    {"words", kGoal, "words_of($0, $r)"},
    {"show", kGoal, "in_decimal($0, $r)"},
    {"parse-int", kGoal, "parse_integer($0, $r)"},
    {"digit?", kTest, "in_ranges(digit_ranges, $0)"},
    {"letter?", kTest, "in_ranges(letter_ranges, $0)"},
    {"upper?", kTest, "in_ranges(capital_ranges, $0)"},
    {"ord", kGoal, "char_code($0, $r)"},
    {"chr", kGoal, "character($0, $r)"},
});

}  // namespace

const Idiom* FindIdiom(const TypedTerm& call) {
  const std::string_view builtin = BuiltinOf(call.term);
  for (const Idiom& idiom : kIdioms) {
    if (idiom.builtin == builtin && (idiom.applies == nullptr || idiom.applies(call)))
      return &idiom;
  }
  return nullptr;
}

std::string AllPatterns() {
  std::string patterns;
  for (const Idiom& idiom : kIdioms) patterns += fmt::format("{} ", idiom.pattern);
  return patterns;
}

}  // namespace levin::exports::prolog
