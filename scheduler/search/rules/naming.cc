// Naming values that lie between the inputs and the output: the search starts afresh with those as
// its only variables, and each one that it uses is a goal of its own.
#include <algorithm>
#include <cmath>

#include "interpreter/rewrite.h"
#include "scheduler/judge/words.h"
#include "scheduler/search/rules/body.h"
#include "scheduler/search/rules/rules.h"

namespace levin::search {
namespace {

// `term_for(i, spent)` finds the term for values[i], given that the rest costs `spent`.
void SolveThrough(Split& split, std::span<const Goal> values, int least_cost, double fraction,
                  absl::FunctionRef<std::optional<Solution>(size_t i, int spent)> term_for) {
  std::vector<TypeId> types;
  std::ranges::transform(values, std::back_inserter(types), &Goal::type);
  std::vector<Case> cases;
  for (const size_t row : split.rows()) {
    Case& call = cases.emplace_back(Case{row, {}, split.output(row)});
    for (size_t i = 0; i < values.size(); ++i) call.arguments[i] = values[i].outputs[row];
  }
  const int variable_cost = split.grammar().variable_cost();
  std::optional<Solution> rest = SolveCases(split, std::move(types), split.goal().type,
                                            std::move(cases), least_cost - variable_cost, fraction);
  if (!rest) return;
  std::vector<Term> terms(values.size(), Term::Hole());
  for (size_t i = 0; i < values.size(); ++i) {
    const auto uses = static_cast<int>(CountUses(rest->term, values.size() - 1 - i));
    if (uses == 0) continue;
    const std::optional<Solution> named = term_for(i, rest->cost);
    if (!named) return;
    terms[i] = named->term;
    rest->cost += uses * (named->cost - variable_cost);
  }
  split.Offer(Solution{Substitute(rest->term, terms), rest->cost});
}

// The bits of a stored list that holds the output, and roughly those of the cuts still to make.
double HolderBits(Split& split, const Entry& holder) {
  constexpr double kCutBits = 13;
  size_t before = 0;
  size_t after = 0;
  for (const size_t row : split.rows()) {
    const size_t place = PlaceOf(split.output(row), holder.values[row], split.meter());
    before += place;
    after += holder.values[row].size() - split.output(row).size() - place;
  }
  const auto cut = [&](size_t items) {
    const double mean = static_cast<double>(items) / static_cast<double>(split.row_count());
    return items == 0 ? 0 : kCutBits + (3 * std::log2(1 + mean));
  };
  return holder.cost + cut(before) + cut(after);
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

// An output that is a stretch of an input is cut out in stages, by way of a stored term that holds
// it and little else.
void NameHolder(Split& split) {
  constexpr size_t kMostHolders = 400;
  constexpr size_t kHoldersTried = 4;
  const auto holds = [&](Value whole, Value part) {
    return part.empty() ||
           (part.size() <= whole.size() && PlaceOf(part, whole, split.meter()) < whole.size());
  };
  if (split.EveryRow([&](size_t row) { return split.output(row).size() < 2; })) return;
  // The cheapest holder is the input itself.
  const std::vector<const Entry*> holders =
      FindSources(split, split.goal().type, kMostHolders, holds);
  if (holders.size() < 2) return;
  std::vector<std::pair<double, const Entry*>> ranked;
  const double unaided = HolderBits(split, *holders.front());
  for (const Entry* holder : std::span(holders).subspan(1)) {
    if (const double bits = HolderBits(split, *holder); bits < unaided + 4)
      ranked.emplace_back(bits, holder);
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<double, const Entry*>::first);
  for (size_t rank = 0; rank < std::min(ranked.size(), kHoldersTried); ++rank) {
    const Entry& holder = *ranked[rank].second;
    const Goal held =
        split.Subgoal(split.goal().type, [&](size_t row) { return holder.values[row]; });
    SolveThrough(split, {&held, 1}, holder.cost, FractionOfRank(rank),
                 [&](size_t, int) { return split.Of(holder); });
  }
}

// A number that a text spells, or that is worked out from those, as 135 is from "2:15".
void NameNumerals(Split& split) {
  const Production* parse = split.Role("parse-int");
  const TypeId text = parse->RoleSlot(0).type;
  std::vector<std::vector<Value>> numerals(split.table().rows());
  for (const size_t row : split.rows()) numerals[row] = NumeralsOn(split, row, text);
  const Goal spelt = split.Subgoal(text, [&](size_t row) {
    const auto found = std::ranges::find(numerals[row], split.output(row).AsInt(), NumberIn);
    return found == numerals[row].end() ? Value::Empty() : *found;
  });
  if (split.EveryRow([&](size_t row) { return !spelt.outputs[row].empty(); })) {
    split.Offer(split.Call(parse, {split.Solve(spelt, parse->cost, 1)}));
    return;
  }
  const size_t count = numerals[split.rows().front()].size();
  if (count == 0 || count > Case().arguments.size() ||
      !split.EveryRow([&](size_t row) { return numerals[row].size() == count; }))
    return;
  std::vector<Goal> numbers;
  numbers.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    numbers.push_back(split.Subgoal(split.goal().type, [&](size_t row) {
      return Value::Small(NumberIn(numerals[row][i]).value_or(0));
    }));
  }
  SolveThrough(split, numbers, parse->cost, 0.15, [&](size_t i, int spent) {
    return split.Solve(numbers[i], spent, 1.0 / static_cast<double>(count - i), true);
  });
}

}  // namespace levin::search
