// (replicate n x): outputs that each repeat one item give a goal for the item and one for the
// count.
#include <algorithm>

#include "scheduler/search/rules/cover.h"

namespace levin::search {
namespace {

void InvertRepetition(Split& split) {
  const Production* replicate = split.Role("replicate");
  const auto repeats = [&](size_t row) {
    const Value output = split.output(row);
    return split.meter().Charge(1 + (output.size() / kItemsPerStep)) &&
           std::ranges::all_of(output, [&](Value item) { return Equal(item, output[0]); });
  };
  if (replicate == nullptr || !split.EveryRow(repeats) ||
      split.EveryRow([&](size_t row) { return split.output(row).size() < 2; }))
    return;

  Goal item = split.Subgoal(replicate->RoleSlot(1).type, [&](size_t row) {
    return split.output(row).empty() ? Value::Empty() : split.output(row)[0];
  });
  item.rows = RowsWhere(split, [&](size_t row) { return !split.output(row).empty(); });
  const auto repeated = split.Solve(item, replicate->cost, 0.5);
  if (!repeated) return;
  const Goal count = split.Subgoal(replicate->RoleSlot(0).type, [&](size_t row) {
    return Value::Small(static_cast<int64_t>(split.output(row).size()));
  });
  if (const auto times = split.Solve(count, replicate->cost + repeated->cost, 1))
    split.Offer(Compose(*replicate, split.grammar(), {*times, *repeated}));
}

}  // namespace

const Rule kRepetitionRule{.fits = IsList, .apply = InvertRepetition, .share = 1};

}  // namespace levin::search
