// Functions whose arguments follow from their result, so that each argument is a goal of its own.
// A built-in declares how, in its row.
#include <algorithm>
#include <array>

#include "scheduler/search/rules/rules.h"

namespace levin::search {
namespace {

// The arguments of one call, in the order of its built-in.
struct Arguments {
  // The one that the inverse was given, if it needs one.
  const Entry* given = nullptr;
  // For each of the others. They lack the rows on which any value would do.
  std::vector<Goal> goals;
  // How much data those hold.
  size_t weight = 0;
};

// Nothing if some output rules the call out, or if few speak for it.
std::optional<Arguments> Undo(Split& split, const Production& call, const Inverse& inverse,
                              const Entry* given) {
  std::vector<std::array<Value, kMaxArity>> values(split.row_count());
  Machine& machine = split.meter().machine();
  size_t telling = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t row = split.rows()[i];
    values[i].fill(Inverse::kAnyValue);
    if (given != nullptr) values[i][inverse.given] = given->values[row];
    Value* mark = machine.Mark();
    const Value is_telling = split.meter().Evaluate(
        kMaxLength, [&] { return inverse.solve(machine, split.output(row), values[i].data()); });
    for (Value& value : std::span(values[i]).first(call.arity)) value = split.Keep(value);
    machine.Release(mark);
    if (is_telling.failed()) return std::nullopt;
    telling += is_telling.AsBool() ? 1 : 0;
  }
  if (telling < std::min<size_t>(3, (values.size() + 1) / 2)) return std::nullopt;

  Arguments arguments{.given = given, .goals = {}, .weight = 0};
  for (size_t place = 0; place < call.arity; ++place) {
    size_t i = 0;
    Goal goal =
        split.Subgoal(call.RoleSlot(place).type, [&](size_t) { return values[i++][place]; });
    goal.rows = split.RowsWhere([&](size_t row) { return !goal.outputs[row].failed(); });
    for (size_t k = 0; k < values.size() && place != inverse.given; ++k)
      arguments.weight += Weight(values[k][place]);
    arguments.goals.push_back(std::move(goal));
  }
  return arguments;
}

// The calls that could give the outputs, with those that leave the least to explain first.
std::vector<Arguments> GuessArguments(Split& split, const Production& call,
                                      const Inverse& inverse) {
  const size_t most = inverse.given_is_constant ? 6 : 3;
  std::vector<Arguments> guesses;
  const auto guess = [&](const Entry* given) {
    if (auto arguments = Undo(split, call, inverse, given))
      guesses.push_back(std::move(*arguments));
  };
  if (inverse.given == Inverse::kNone) {
    guess(nullptr);
    return guesses;
  }
  const StepMeter::Allowance allowance(split.meter(), 0.25);
  split.solver().Scan(call.RoleSlot(inverse.given).type, split.bound(), 2, [&](const Entry& entry) {
    if ((entry.uses == 0 || !inverse.given_is_constant) && split.NeverFails(entry) &&
        split.meter().Charge(8))
      guess(&entry);
    return guesses.size() < most;
  });
  std::ranges::stable_sort(guesses, {}, &Arguments::weight);
  return guesses;
}

// Solves each goal in turn, given that the rest costs `cost`, to which theirs is added.
std::optional<std::vector<Solution>> SolveEach(Split& split, std::span<const Goal> goals, int& cost,
                                               bool again) {
  std::vector<Solution> solutions;
  for (const Goal& goal : goals) {
    // Most are easy, and leave their steps to the next.
    std::optional<Solution> found =
        split.Solve(goal, cost, &goal == &goals.back() ? 1 : 0.6, again);
    if (!found) return std::nullopt;
    cost += found->cost;
    solutions.push_back(std::move(*found));
  }
  return solutions;
}

}  // namespace

void InvertBuiltin(Split& split) {
  const Inverse& inverse = FindBuiltin(split.rule().role)->builtin().inverse;
  const Production& call = *split.Role(split.rule().role);
  size_t rank = 0;
  for (Arguments& guess : GuessArguments(split, call, inverse)) {
    const auto given = static_cast<ptrdiff_t>(inverse.given);
    // What only rearranges the output, as `reverse` does, leaves a goal that is no easier.
    const bool is_easier = call.arity > 1 || guess.goals[0].type != split.goal().type;
    const StepMeter::Allowance allowance(split.meter(),
                                         is_easier ? 1.8 * FractionOfRank(rank++) : 0.5);
    int cost = call.cost + (guess.given != nullptr ? guess.given->cost : 0);
    if (guess.given != nullptr) guess.goals.erase(guess.goals.begin() + given);
    std::optional<std::vector<Solution>> arguments = SolveEach(split, guess.goals, cost, false);
    if (!arguments) continue;
    if (guess.given != nullptr)
      arguments->insert(arguments->begin() + given, split.Of(*guess.given));
    split.Offer(Compose(call, split.grammar(), *arguments));
  }
}

// (tuple a b ...) and (list a b ...): outputs of one length are solved place by place.
void InvertFields(Split& split) {
  constexpr size_t kLongestList = 6;
  const Type type = split.universe().type(split.goal().type);
  const size_t size = split.output(split.rows().front()).size();
  if (size == 0 || (type.is_list() && size > kLongestList)) return;
  if (!split.EveryRow([&](size_t row) { return split.output(row).size() == size; })) return;
  const Production* make = split.Role(type.is_list() ? "list" : "tuple");
  // A learned function that makes a list of one has that role too, but no more arguments.
  if (make == nullptr || (make->function->is_defined() && size != make->arity)) return;

  std::vector<Goal> goals;
  goals.reserve(size);
  for (size_t i = 0; i < size; ++i) {
    goals.push_back(split.Subgoal(split.universe().Find(type.arguments()[type.is_list() ? 0 : i]),
                                  [&](size_t row) { return split.output(row)[i]; }));
  }
  // Longer lists pay for saying how long they are.
  int cost = make->cost + (type.is_list() ? static_cast<int>(size) - 1 : 0);
  const std::optional<std::vector<Solution>> fields = SolveEach(split, goals, cost, true);
  if (!fields) return;
  if (size == make->arity) {
    split.Offer(Compose(*make, split.grammar(), *fields));
    return;
  }
  std::vector<Term> items;
  std::ranges::transform(*fields, std::back_inserter(items), &Solution::term);
  split.Offer(Solution{Term::Call(Function::List(size), std::move(items)), cost});
}

}  // namespace levin::search
