// (nth i xs): a list that holds the output on every row gives a goal for the index.

#include "scheduler/search/rules/body.h"

namespace levin::search {
namespace {

void InvertItem(Split& split) {
  constexpr size_t kMostSources = 3;
  const Production* nth = split.Role("nth");
  if (nth == nullptr) return;
  const auto place_in = [&](Value list, Value item) {
    return PlaceOf(Value::Sequence(&item, 1), list, split.meter());
  };
  const auto holds = [&](Value list, Value item) { return place_in(list, item) < list.size(); };
  size_t rank = 0;
  for (const Entry* list : FindSources(split, nth->RoleSlot(1).type, kMostSources, holds)) {
    Rows ambiguous = 0;
    Goal index = split.Subgoal(nth->RoleSlot(0).type, [&](size_t row) {
      const size_t place = place_in(list->values[row], split.output(row));
      if (holds(list->values[row].From(place + 1), split.output(row))) ambiguous |= Rows{1} << row;
      return Value::Small(static_cast<int64_t>(place));
    });
    // Where the output is there twice, either index will do.
    index.rows &= ~ambiguous;
    if (std::popcount(index.rows) < 3) continue;
    if (const auto found = split.Solve(index, nth->cost + list->cost, ShareOfRank(rank++))) {
      split.Offer(Compose(*nth, split.grammar(), {*found, split.solver().ToSolution(*list)}));
    }
  }
}

}  // namespace

const Rule kItemRule{.fits = AnyType, .apply = InvertItem, .share = 0.5};

}  // namespace levin::search
