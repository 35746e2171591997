#include "scheduler/search/test_ahead.h"

namespace levin::search {

int TestAhead::Run(const Table& table, const Goal& goal, StepMeter& meter,
                   absl::FunctionRef<int(const Solution&)> found) {
  Enumerator enumerator(meter, slice);
  Machine& machine = meter.machine();
  const Value wanted = goal.outputs[0];
  int cost = from_cost;
  for (; cost < std::min(bound, kMaxCost); ++cost) {
    const int64_t fuel = meter.FuelFor(cost);
    const bool finished = enumerator.Generate(
        table, goal.type, cost,
        [&](const Entry& term) {
          if (!Equal(term.first, wanted)) return true;
          int misses = 0;
          const bool passes = AllRows(goal.rows & ~Rows{1}, [&](size_t row) {
            const Value value =
                meter.Evaluate(fuel, [&] { return ValueAt(term, row, table.frame(row), machine); });
            return Equal(value, goal.outputs[row]) || (!value.failed() && ++misses <= tolerance);
          });
          if (passes) bound = found({ToTerm(term, table.variable_count(), table.grammar()), cost});
          return cost < bound;
        },
        wanted.is_sequence() ? std::optional(wanted.size()) : std::nullopt);
    if (!finished) break;
  }
  return cost - 1;
}

}  // namespace levin::search
