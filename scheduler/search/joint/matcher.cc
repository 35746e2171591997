#include "scheduler/search/joint/matcher.h"

#include <algorithm>

#include "scheduler/search/enumerator.h"

namespace levin::search {
namespace {

constexpr double kStoredTestFraction = 0.35;
constexpr uint64_t kPatientSteps = 6000;

// A test must give several numbers one value, which most programs do not.
bool RepeatsValues(std::span<const Value> values) {
  size_t repeats = 0;
  for (size_t row = 1; row < values.size(); ++row)
    repeats += std::ranges::count(values.first(row), values[row].bits(), &Value::bits) > 0 ? 1 : 0;
  return repeats >= values.size() / 4 && repeats + 1 < values.size();
}

}  // namespace

Matcher::Matcher(const SharedGoals& goals, const Sequences* sequences, Harvest& harvest)
    : goals_(goals), harvest_(harvest) {
  if (sequences != nullptr) sets_.emplace(*sequences, kPatientSteps, harvest);
}

int64_t Matcher::Match(const CompiledTerm& code, int64_t fuel, absl::FunctionRef<Term()> spell) {
  Machine& machine = meter().machine();
  const uint64_t start = meter().steps();
  int64_t most = 0;
  const auto run = [&](size_t row) {
    const Value* frame = goals_.frames().data() + (row * code.arity());
    const Value value = meter().Evaluate(fuel, [&] { return code.Call(machine, frame); });
    most = std::max(most, fuel - machine.fuel());
    return value;
  };
  Proposal proposal(run, spell);
  Value* mark = machine.Mark();
  goals_.Match(proposal, harvest_);
  meter().Charge(10);
  const uint64_t matched = meter().steps();
  set_credit_ += static_cast<int64_t>(matched - start);
  if (sets_ && set_credit_ > 0) {
    std::vector<Value> values;
    while (values.size() < goals_.table_rows() && proposal[values.size()].is_small()) {
      values.push_back(proposal[values.size()]);
      if (values.size() == 8 && !RepeatsValues(values)) break;
    }
    if (values.size() == goals_.table_rows() && RepeatsValues(values)) {
      sets_->Try(
          Type::Int(), most, [&](const Value* number) { return code.Call(machine, number); },
          [&] { return spell().body(); });
    }
    set_credit_ -= static_cast<int64_t>(meter().steps() - matched);
  }
  machine.Release(mark);
  return most;
}

void Matcher::MatchEnumeration(const Table& table, TypeId result) {
  if (sets_) {
    const StepMeter::Allowance allowance(meter(), kStoredTestFraction);
    TryStoredAsTests(table);
  }
  const auto match = [&](const Entry& entry) {
    if (entry.uses != 0) MatchEntry(table, entry);
    return meter().Charge(4);
  };
  Enumerator enumerator(meter());
  for (int cost = 1; cost < kMaxCost; ++cost) {
    const bool finished = cost <= table.complete(result)
                              ? enumerator.ForEach(table, result, cost, false, match)
                              : enumerator.Generate(table, result, cost, match);
    if (!finished) return;
  }
}

void Matcher::MatchEntry(const Table& table, const Entry& entry) {
  Machine& machine = meter().machine();
  const uint32_t arity = table.variable_count();
  const auto run = [&](size_t row) {
    if (row == 0) return entry.first;
    const Value* frame = goals_.frames().data() + (row * arity);
    return meter().Evaluate(meter().FuelFor(entry.cost), [&] {
      return row < table.rows() ? ValueAt(entry, row, frame, machine) : entry.Run(machine, frame);
    });
  };
  const auto spell = [&] { return Term::Lambda(arity, ToTerm(entry, arity, table.grammar())); };
  Proposal proposal(run, spell);
  Value* mark = machine.Mark();
  goals_.Match(proposal, harvest_);
  machine.Release(mark);
}

void Matcher::TryStoredAsTests(const Table& table) {
  for (int cost = 1; cost < kMaxCost; ++cost) {
    for (const Type type : {Type::Bool(), Type::Int()}) {
      const TypeId id = table.grammar().universe().Find(type);
      if (id == kNoType || cost > table.top(id)) continue;
      for (const Entry* entry : table.Level(id, cost)) {
        if (!meter().Charge(table.rows())) return;
        if (!RepeatsValues({entry->values, table.rows()})) continue;
        sets_->Try(
            type, meter().FuelFor(cost) / 8,
            [&](const Value* number) { return entry->Run(meter().machine(), number); },
            [&] { return ToTerm(*entry, 1, table.grammar()); });
      }
    }
  }
}

}  // namespace levin::search
