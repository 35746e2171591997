// Naming values that lie between the inputs and the output: the search starts afresh with those as
// its only variables.
#include <algorithm>

#include "interpreter/rewrite.h"
#include "scheduler/judge/words.h"
#include "scheduler/search/rules/body.h"
#include "scheduler/search/rules/rules.h"
#include "scheduler/search/text/dates.h"

namespace levin::search {
namespace {

// A term that is to be a variable, with its value on each row of the table.
struct Named {
  Solution solution;
  Goal values;
};

void SolveThrough(Split& split, std::span<const Named> names, double fraction) {
  std::vector<TypeId> types;
  std::vector<Term> terms;
  int least_cost = split.bound();
  for (const auto& [solution, values] : names) {
    types.push_back(values.type);
    terms.push_back(solution.term);
    least_cost = std::min(least_cost, solution.cost);
  }
  std::vector<Case> cases;
  for (const size_t row : split.rows()) {
    Case& call = cases.emplace_back();
    call.row = row;
    call.output = split.output(row);
    for (const Named& name : names) call.arguments.push_back(name.values.outputs[row]);
  }
  const int variable_cost = split.grammar().variable_cost();
  std::optional<Solution> rest = SolveCases(split, std::move(types), split.goal().type,
                                            std::move(cases), least_cost - variable_cost, fraction);
  if (!rest) return;
  for (size_t i = 0; i < names.size(); ++i) {
    const auto uses = static_cast<int>(CountUses(rest->term, names.size() - 1 - i));
    rest->cost += uses * (names[i].solution.cost - variable_cost);
  }
  split.Offer(Solution{Substitute(rest->term, terms), rest->cost});
}

// The runs of digits in the texts of one row, from left to right.
std::vector<Value> NumeralsOn(Split& split, size_t row, TypeId text) {
  std::vector<Value> numerals;
  for (size_t slot = 0; slot < split.table().variable_count(); ++slot) {
    if (split.table().context().variables[slot] != text) continue;
    const Value input = split.table().frame(row)[slot];
    split.meter().Charge(10 + input.size());
    std::ranges::copy_if(WordsOf(input), std::back_inserter(numerals),
                         [](Value word) { return NumberIn(word).has_value(); });
  }
  return numerals;
}

}  // namespace

// A number that an input spells is a goal on text.
void NameNumeral(Split& split) {
  const Production* parse = split.Role("parse-int");
  const TypeId text = parse->RoleSlot(0).type;
  const Goal spelt = split.Subgoal(text, [&](size_t row) {
    const std::vector<Value> numerals = NumeralsOn(split, row, text);
    const auto found = std::ranges::find(numerals, split.output(row).AsInt(), NumberIn);
    return found == numerals.end() ? Value::Empty() : *found;
  });
  if (split.EveryRow([&](size_t row) { return !spelt.outputs[row].empty(); }))
    split.Offer(split.Call(parse, {split.Solve(spelt, parse->cost, 1)}));
}

// The numbers in the dates and times that the inputs hold: first each alone, and then together.
void NameDateParts(Split& split) {
  Sheet sheet(split);
  const Recipes times = ReadDatetimes(sheet);
  Recipes parts;
  for (size_t i = 0; i < times.size(); ++i) {
    for (size_t k = 0; k < i; ++k)
      parts.push_back(sheet.Call("days-between", {times[k], times[i]}));
    for (const std::string_view part :
         {"month-of", "weekday-of", "year-of", "day-of", "hour-of", "minute-of"})
      parts.push_back(sheet.Call(part, {times[i]}));
  }
  std::vector<Named> names;
  const TypeId number = split.universe().Find(Type::Int());
  for (const Recipe* part : parts) {
    if (!sheet.NeverFails(part)) continue;
    const Goal values = split.Subgoal(number, [&](size_t row) { return sheet.At(part, row); });
    const Value first = values.outputs[split.rows().front()];
    if (!split.EveryRow([&](size_t row) { return Equal(values.outputs[row], first); }))
      names.push_back({sheet.ToSolution(*part), values});
  }
  for (const Named& name : names)
    SolveThrough(split, {&name, 1}, 1.0 / static_cast<double>(names.size() + 1));
  if (names.size() > 1) SolveThrough(split, names, 1);
}

}  // namespace levin::search
