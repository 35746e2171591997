#include "scheduler/search/split.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace levin::search {
namespace {

// Nothing if the grammar lacks it.
std::optional<int> CostOfNode(const Term& node, const Grammar& grammar) {
  if (node.kind() == Term::Kind::kLambda) return 0;
  if (node.kind() == Term::Kind::kVariable) return grammar.variable_cost();
  if (node.kind() == Term::Kind::kLiteral && grammar.open_literals())
    return ToCost(LiteralBits(node.literal().value(), node.literal_type()));
  std::optional<int> least;
  for (TypeId type = 0; type < grammar.universe().size() && node.kind() == Term::Kind::kCall;
       ++type) {
    for (const Production* production : grammar.productions(type)) {
      const uint64_t symbol =
          production->spelling ? SymbolOf(*production->spelling) : production->function->symbol();
      if (symbol == SymbolOf(node))
        least = std::min(least.value_or(production->cost), production->cost);
    }
  }
  return least;
}

}  // namespace

Split::Split(Solver& solver, const Rule& rule, const Goal& goal, int bound)
    : solver_(solver), rule_(rule), goal_(goal), bound_(bound) {
  for (Rows rows = goal.rows; rows != 0; rows &= rows - 1) rows_.push_back(std::countr_zero(rows));
}

Value Split::Sequence(std::span<const Value> items) {
  auto* kept = storage_.Make<Value>(items.size());
  std::ranges::copy(items, kept);
  meter().Charge(1 + (items.size() / kItemsPerStep));
  return Value::Sequence(kept, items.size());
}

std::optional<Solution> Split::Solve(const Goal& part, int spent, double fraction, bool again) {
  if (part.type == kNoType || part.rows == 0 || spent >= bound_ || meter().exhausted())
    return std::nullopt;
  const StepMeter::Allowance allowance(meter(), fraction);
  return solver_.Solve(part, bound_ - spent, again ? nullptr : &rule_);
}

std::optional<Solution> Split::Call(
    const Production* production, std::initializer_list<std::optional<Solution>> arguments) const {
  std::vector<Solution> present;
  for (const std::optional<Solution>& argument : arguments) {
    if (argument) present.push_back(*argument);
  }
  if (production == nullptr || present.size() != arguments.size()) return std::nullopt;
  return Compose(*production, grammar(), present);
}

void Split::Offer(const std::optional<Solution>& solution) {
  if (!solution || solution->cost >= bound_ || !solver_.Confirm(solution->term, goal_)) return;
  bound_ = solution->cost;
  best_ = solution;
}

void Split::OfferProgram(const Term& program) {
  int64_t cost = 0;
  Walk(program, [&](const Term& node) { cost += CostOfNode(node, grammar()).value_or(bound_); });
  meter().Charge(50 * program.size());
  if (cost >= bound_) return;
  bound_ = static_cast<int>(cost);
  best_ = {program.body(), bound_};
}

Solution Compose(const Production& production, const Grammar& grammar,
                 std::span<const Solution> arguments) {
  std::vector<Term> terms(production.arity, Term::Hole());
  int cost = production.cost;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Slot& slot = production.RoleSlot(i);
    const Term& term = arguments[i].term;
    terms[production.places[i]] =
        slot.is_lambda() ? Term::Lambda(grammar.signature(slot.signature).arity(), term) : term;
    cost += arguments[i].cost;
  }
  return {Term::Call(production.function, std::move(terms)), cost};
}

size_t PlaceOf(Value part, Value whole, StepMeter& meter) {
  // Most places fail at the first item. Where items repeat, each may fail only at the last.
  constexpr size_t kLongMatch = 16;
  const auto equal = [](Value a, Value b) { return Equal(a, b); };
  size_t place = 0;
  for (; place + part.size() <= whole.size(); ++place) {
    const size_t matched = std::ranges::mismatch(part, whole.From(place), equal).in1 - part.begin();
    if (matched == part.size()) break;
    if (matched >= kLongMatch && !meter.Charge(matched / kItemsPerStep)) return whole.size();
  }
  if (place + part.size() > whole.size()) place = whole.size();
  meter.Charge(1 + ((place + part.size()) / kItemsPerStep));
  return place;
}

std::optional<Solution> Literal(Value value, TypeId type, const Grammar& grammar) {
  for (const Production* production : grammar.productions(type)) {
    if (production->spelling && Equal(production->value.value(), value))
      return Solution{*production->spelling, production->cost};
  }
  if (!grammar.open_literals()) return std::nullopt;
  const Type full_type = grammar.universe().type(type);
  return Solution{Term::Quote(value, full_type), ToCost(LiteralBits(value, full_type))};
}

std::optional<Solution> LiteralFor(const Goal& goal, int bound, const Grammar& grammar,
                                   StepMeter& meter) {
  if (std::has_single_bit(goal.rows)) return std::nullopt;
  const Value first = goal.outputs[std::countr_zero(goal.rows)];
  // Every item takes more than a bit to spell, so a long value need not be looked at.
  if (first.is_sequence() && std::cmp_greater_equal(first.size(), bound)) return std::nullopt;
  if (!AllRows(goal.rows, [&](size_t row) { return Equal(goal.outputs[row], first); }))
    return std::nullopt;
  meter.Charge(Weight(first) * std::popcount(goal.rows));
  std::optional<Solution> literal = Literal(first, goal.type, grammar);
  return literal && literal->cost < bound ? literal : std::nullopt;
}

}  // namespace levin::search
