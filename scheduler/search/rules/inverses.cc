// Functions whose arguments follow from their result, so that each argument is a goal of its own.
// A built-in declares how, in its row. A constructor's are the parts of its result, and the table
// of a `lookup` is the results themselves.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "interpreter/parts.h"
#include "scheduler/search/rules/body.h"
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

// Solves each goal in turn, given that the rest costs `cost`, to which theirs is added. Fields may
// have fields in turn, where a built-in is not undone twice in a row.
std::optional<std::vector<Solution>> SolveEach(Split& split, std::span<const Goal> goals, int& cost,
                                               bool are_fields) {
  const Type type = split.universe().type(split.goal().type);
  const bool has_labels = are_fields && (type.is_record() || type.is_union() || type.is_optional());
  std::vector<Solution> solutions;
  for (const Goal& goal : goals) {
    // Most are easy, and leave their steps to the next.
    std::optional<Solution> found =
        split.Solve(goal, cost, &goal == &goals.back() ? 1 : 0.6, are_fields);
    // One row has no other way to say a field that is its own.
    if (!found && split.row_count() == 1 && has_labels && goal.type != kNoType)
      found = Literal(goal.outputs[split.rows().front()], goal.type, split.grammar());
    if (!found) return std::nullopt;
    cost += found->cost;
    solutions.push_back(std::move(*found));
  }
  return solutions;
}

// Lists of each length count as a constructor, and so null and `some` as two.
size_t ConstructorIn(Value value, Type type) {
  return type.is_union() ? Parts(value, type).variant() : value.size();
}

// The one constructor of all the outputs, on a term for each of its fields.
void SolveFields(Split& split, Type type) {
  constexpr size_t kLongestList = 6;
  const Parts parts(split.output(split.rows().front()), type);
  if (parts.size() == 0 || (type.is_list() && parts.size() > kLongestList)) return;
  FunctionPtr constructor = type.is_list() ? Function::List(parts.size()) : FindBuiltin("some");
  if (!type.is_list() && !type.is_optional())
    constructor = Function::Constructor(type, parts.variant());
  // Enumeration leaves out the constructors with many fields.
  const Production* offered = split.Role(constructor->builtin_name());
  if (offered == nullptr && (constructor->arity() <= kMaxArity || !split.grammar().open_literals()))
    return;
  // A learned function that makes a list of one has that role too, but no more arguments.
  const bool is_learned = offered != nullptr && offered->function->is_defined();
  if (is_learned && offered->arity != parts.size()) return;

  std::vector<Goal> goals;
  goals.reserve(parts.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    goals.push_back(split.Subgoal(split.universe().Find(parts[i].type), [&](size_t row) {
      return Parts(split.output(row), type)[i].value;
    }));
  }
  int cost = offered != nullptr ? offered->cost : ToCost(constructor->builtin().price);
  // Longer lists pay for saying how long they are.
  if (type.is_list()) cost += static_cast<int>(parts.size()) - 1;
  const std::optional<std::vector<Solution>> fields = SolveEach(split, goals, cost, true);
  if (!fields) return;
  std::vector<Term> terms;
  std::ranges::transform(*fields, std::back_inserter(terms), &Solution::term);
  split.Offer(is_learned ? Compose(*offered, split.grammar(), *fields)
                         : Solution{Term::Call(constructor, std::move(terms)), cost});
}

// The bits by which the rows whose key has come before bear out a table, or nothing if they
// contradict it. `firsts` gets the first row with each key.
std::optional<double> EvidenceForTable(Split& split, const Entry& key,
                                       std::vector<size_t>& firsts) {
  double bits = 0;
  for (const size_t row : split.rows()) {
    const auto seen = std::ranges::find_if(
        firsts, [&](size_t other) { return Equal(key.values[other], key.values[row]); });
    if (seen == firsts.end()) {
      firsts.push_back(row);
      continue;
    }
    if (!Equal(split.output(*seen), split.output(row))) return std::nullopt;
    const Rows alike = split.RowsWhere(
        [&](size_t other) { return Equal(split.output(other), split.output(row)); });
    bits += std::log2(static_cast<double>(split.row_count() - 1) / (std::popcount(alike) - 1));
  }
  return bits;
}

void TryTable(Split& split, const Entry& key, Type key_type) {
  constexpr size_t kFewestKeys = 3;
  std::vector<size_t> firsts;
  const std::optional<double> evidence = EvidenceForTable(split, key, firsts);
  // A key has as many rivals as its cost allows, and one of them might do by chance.
  if (!evidence || *evidence < key.cost || firsts.size() < kFewestKeys ||
      2 * firsts.size() > split.row_count())
    return;
  std::vector<Datum> pairs;
  pairs.reserve(firsts.size());
  for (const size_t row : firsts)
    pairs.push_back(Datum::Sequence({{Datum(key.values[row]), Datum(split.output(row))}}));
  std::ranges::sort(pairs, [](const Datum& a, const Datum& b) {
    int64_t fuel = INT64_MAX;
    return Compare(a.value(), b.value(), fuel) < 0;
  });
  const Datum table = Datum::Sequence(pairs);
  const Type type = Type::List(Type::Tuple({key_type, split.universe().type(split.goal().type)}));
  const FunctionPtr lookup = FindBuiltin("lookup");
  split.Offer(Solution{
      Term::Call(lookup, {split.Of(key).term, Term::Quote(table.value(), type)}),
      key.cost + ToCost(lookup->builtin().price +
                        TableBits(table.value(), split.universe().type(split.goal().type)))});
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

// Where the outputs have several constructors, a test picks out the rows of the rarest.
void InvertConstructor(Split& split) {
  const Type type = split.universe().type(split.goal().type);
  const auto rows_like = [&](size_t model) {
    const size_t constructor = ConstructorIn(split.output(model), type);
    return split.RowsWhere(
        [&](size_t row) { return ConstructorIn(split.output(row), type) == constructor; });
  };
  if (rows_like(split.rows().front()) == split.goal().rows) {
    SolveFields(split, type);
    return;
  }
  const Production* choose = split.Role("if");
  if (choose == nullptr || type.is_list()) return;
  const StepMeter::Allowance allowance(split.meter(), FractionInLambda(split));
  const Rows rows = rows_like(std::ranges::min(
      split.rows(), {}, [&](size_t row) { return std::popcount(rows_like(row)); }));
  const Goal picks = split.Subgoal(
      choose->RoleSlot(0).type, [&](size_t row) { return Value::Bool(((rows >> row) & 1) != 0); });
  const std::optional<Solution> test = split.Solve(picks, choose->cost, 0.3);
  if (!test) return;
  const std::optional<Solution> rare =
      split.Solve(split.Within(rows), choose->cost + test->cost, 0.5, true);
  if (!rare) return;
  split.Offer(split.Call(
      choose, {test, rare,
               split.Solve(split.Within(~rows), choose->cost + test->cost + rare->cost, 1, true)}));
}

// A key is a text that is given, or a number in a field.
void LearnTable(Split& split) {
  constexpr int kDearestKey = 14;
  // A table is quick to make and explains nothing, so it waits until the others have had a chance.
  constexpr uint64_t kLeastSteps = 20'000;
  if (!split.grammar().open_literals() || split.meter().remaining() < kLeastSteps) return;
  for (const Type type : {Type::Str(), Type::Int()}) {
    split.solver().Scan(split.universe().Find(type), kDearestKey, 4 * split.row_count(),
                        [&](const Entry& key) {
                          if (IsGiven(key) && (type == Type::Str() || key.production != nullptr) &&
                              split.NeverFails(key))
                            TryTable(split, key, type);
                          return true;
                        });
  }
}

}  // namespace levin::search
