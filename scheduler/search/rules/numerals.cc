// A number that is worked out from those spelt in a text, as 135 is from "2:15": the arithmetic is
// found with the numerals as variables, and then each one that it uses is a goal of its own.
#include <algorithm>

#include "interpreter/rewrite.h"
#include "scheduler/judge/words.h"
#include "scheduler/search/rules/body.h"

namespace levin::search {
namespace {

// The numbers in the texts of one row, from left to right.
std::vector<Value> NumeralsOn(Split& split, size_t row, TypeId text) {
  const Table& table = split.solver().table();
  std::vector<Value> numbers;
  for (size_t slot = 0; slot < table.variable_count(); ++slot) {
    if (table.context().variables[slot] != text) continue;
    split.meter().Charge(10 + table.frame(row)[slot].size());
    for (const Value word : WordsOf(table.frame(row)[slot])) {
      if (const auto number = NumberIn(word)) numbers.push_back(Value::Small(*number));
    }
  }
  return numbers;
}

void InvertNumerals(Split& split) {
  const Production* parse = split.Role("parse-int");
  if (parse == nullptr) return;
  std::vector<Case> cases;
  size_t count = 0;
  const bool regular = split.EveryRow([&](size_t row) {
    const std::vector<Value> numbers = NumeralsOn(split, row, parse->RoleSlot(0).type);
    if (cases.empty()) count = numbers.size();
    Case& call = cases.emplace_back(Case{row, {}, split.output(row)});
    if (numbers.empty() || numbers.size() != count || count > call.arguments.size()) return false;
    std::ranges::copy(numbers, call.arguments.begin());
    return true;
  });
  const auto is_spelt_out = [&](const Case& call) {
    return std::ranges::any_of(std::span(call.arguments).first(count),
                               [&](Value number) { return Equal(number, call.output); });
  };
  if (!regular || std::ranges::all_of(cases, is_spelt_out)) return;

  const TypeId integer = split.goal().type;
  const std::optional<Solution> formula =
      SolveCases(split, std::vector(count, integer), split.goal().type, cases, parse->cost, 0.15);
  if (!formula) return;
  std::vector<Term> numerals(count, Term::Hole());
  int cost = formula->cost;
  for (size_t i = 0; i < count; ++i) {
    const auto uses = static_cast<int>(CountUses(formula->term, count - 1 - i));
    if (uses == 0) continue;
    const Goal goal = split.Subgoal(integer, [&](size_t row) {
      return std::ranges::find(cases, row, &Case::row)->arguments[i];
    });
    const auto numeral = split.Solve(goal, cost, 1.0 / static_cast<double>(count - i));
    if (!numeral) return;
    numerals[i] = numeral->term;
    cost += uses * (numeral->cost - split.grammar().variable_cost());
  }
  split.Offer({Substitute(formula->term, numerals), cost});
}

}  // namespace

const Rule kNumeralsRule{.fits = IsInteger, .apply = InvertNumerals, .share = 2};

}  // namespace levin::search
