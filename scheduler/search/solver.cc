#include "scheduler/search/solver.h"

#include "interpreter/hash.h"
#include "scheduler/search/split.h"
#include "scheduler/search/test_ahead.h"

namespace levin::search {
namespace {

// With fewer steps, a goal is only looked up.
constexpr uint64_t kLeastStepsToSplit = 400;

}  // namespace

std::vector<const Rule*> RulesFor(TypeId type, const Grammar& grammar, RuleSet without,
                                  const Task* whole) {
  std::vector<const Rule*> rules;
  for (const Rule& rule : Rules()) {
    if ((without & 1) == 0 && rule.fits(grammar.universe().type(type)) &&
        (rule.suits == nullptr || (whole != nullptr && rule.suits(*whole))) &&
        (rule.needs == nullptr || grammar.universe().Has(rule.needs)) &&
        (rule.role.empty() || grammar.FindRole(rule.role, type) != nullptr))
      rules.push_back(&rule);
    without >>= 1;
  }
  return rules;
}

bool OpenTerm::Gives(Value output, const Value* frame, StepMeter& meter) const {
  Machine& machine = meter.machine();
  Value* mark = machine.Mark();
  const int64_t fuel = 16 * meter.FuelFor(kMaxCost / 4);
  const bool gives =
      Equal(meter.Evaluate(fuel, [&] { return code_.Call(machine, frame); }), output);
  machine.Release(mark);
  return gives;
}

void Solver::Grow(Table& table, const Goal& goal, int bound, StepMeter& meter) {
  const uint64_t wanted = HashRows(goal.outputs.data(), table.all_rows());
  for (int cost = 1; cost < std::min(bound, kMaxCost); ++cost) {
    if (!table.Build(goal.type, cost, meter) || table.Find(goal.type, wanted) != nullptr) return;
    if (!table.BuildAll(cost, meter)) return;
  }
}

const Entry* Solver::Find(TypeId type, const Value* values, Rows rows) {
  const uint64_t hash = HashRows(values, rows);
  const auto count = static_cast<uint64_t>(std::popcount(rows));
  meter_.Charge(4 + (count / 2));
  if (rows == table_.all_rows()) return table_.Find(type, hash);
  if (indexed_ != std::pair(type, rows)) {
    indexed_ = {type, rows};
    index_.clear();
    const StepMeter::Allowance allowance(meter_, 0.3);
    Scan(type, kMaxCost, 6 + count, [&](const Entry& entry) {
      index_.try_emplace(HashRows(entry.values, rows), &entry);
      return index_.size() < size_t{1} << 16;
    });
  }
  const auto found = index_.find(hash);
  return found == index_.end() ? nullptr : found->second;
}

bool Solver::Confirm(const Term& term, const Goal& goal) {
  meter_.Charge(kStepsToCompileNode * term.size());
  const OpenTerm code(term, table_.variable_count());
  return AllRows(goal.rows, [&](size_t row) {
    return code.Gives(goal.outputs[row], table_.frame(row), meter_);
  });
}

std::optional<Solution> Solver::Apply(const Rule& rule, const Goal& goal, int bound) {
  Split split(*this, rule, goal, bound);
  const uint64_t start = meter_.uncounted_steps();
  if (meter_.Charge(20)) rule.apply(split);
  meter_.Count(rule,
               {.steps = meter_.uncounted_steps() - start, .goals_met = split.best() ? 1U : 0U});
  return split.best();
}

std::optional<Solution> Solver::Solve(const Goal& goal, int bound, const Rule* except) {
  const Entry* stored = nullptr;
  if (goal.rows == table_.all_rows()) {
    stored = Find(goal.type, goal.outputs.data(), goal.rows);
  } else {
    const StepMeter::Allowance allowance(meter_, 0.3);
    Scan(goal.type, bound, 1, [&](const Entry& entry) {
      if (AllRows(goal.rows,
                  [&](size_t row) { return Equal(entry.values[row], goal.outputs[row]); }))
        stored = &entry;
      return stored == nullptr;
    });
  }
  std::optional<Solution> best;
  if (stored != nullptr && stored->cost < bound) {
    best = ToSolution(*stored);
    bound = stored->cost;
  }
  if (const auto literal = LiteralFor(goal, bound, table_.grammar(), meter_)) {
    best = literal;
    bound = literal->cost;
  }
  if (best || meter_.remaining() < kLeastStepsToSplit) return best;

  const uint64_t key = Mix(Mix(HashRows(goal.outputs.data(), goal.rows), goal.rows), goal.type);
  if (const auto known = failed_.find(key);
      known != failed_.end() && 2 * known->second > meter_.remaining()) {
    return std::nullopt;
  }
  constexpr size_t kBytesPerFailure = 64;
  if (failed_.size() * kBytesPerFailure > meter_.scratch_quota()) failed_.clear();
  failed_[key] = meter_.remaining();
  for (const Rule* rule : RulesFor(goal.type, table_.grammar(), meter_.without())) {
    if (rule == except) continue;
    const StepMeter::Allowance allowance(meter_, rule->weight / (rule->weight + 1));
    if (std::optional<Solution> found = Apply(*rule, goal, bound)) {
      bound = found->cost;
      best = std::move(found);
    }
  }
  if ((goal.rows & 1) != 0) {
    const StepMeter::Allowance allowance(meter_, best ? 0.2 : 0.8);
    TestAhead{.from_cost = table_.complete(goal.type) + 1, .bound = bound}.Run(
        table_, goal, meter_, [&](const Solution& found) {
          best = found;
          return found.cost;
        });
  }
  if (best) failed_.erase(key);
  return best;
}

}  // namespace levin::search
