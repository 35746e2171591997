// (filter p xs): any list that has the output as a subsequence gives cases for p.
#include "scheduler/search/rules/body.h"
#include "scheduler/search/rules/subsequence.h"

namespace levin::search {
namespace {

// (map f (filter p xs)), where the test needs what f leaves out, such as another field of a record.
void InvertFilterUnderMap(Split& split) {
  constexpr size_t kSourcesSeen = 8;
  const StepMeter::Allowance allowance(split.meter(), 0.15);
  for (const Entry* source : FindSources(split, split.goal().type, kSourcesSeen, HasSubsequence)) {
    const Production* map = source->production;
    if (map == nullptr || map->role != "map" || map->RoleSlot(1).type == split.goal().type)
      continue;
    const Production* filter = split.grammar().FindRole("filter", map->RoleSlot(1).type);
    const Entry& items = source->Operand(map->places[1]);
    const auto lines_up = [&](size_t row) {
      return items.values != nullptr && !items.values[row].failed() &&
             items.values[row].size() == source->values[row].size();
    };
    if (filter == nullptr || !split.EveryRow(lines_up)) continue;
    std::vector<Case> cases;
    split.EveryRow([&](size_t row) {
      const auto kept = WhichAreKept(source->values[row], split.output(row));
      for (size_t i = 0; i < kept.size(); ++i) {
        if (kept[i]) cases.push_back({row, {items.values[row][i]}, Value::Bool(*kept[i])});
      }
      return split.meter().Charge(kept.size());
    });
    const auto test = SolveBody(split, *filter, std::move(cases), source->cost, 0.6);
    if (!test) continue;
    const Solution kept =
        Compose(*filter, split.grammar(), {*test, split.solver().ToSolution(items)});
    const Term body = split.solver().ToSolution(*source).term.children()[map->places[0]].body();
    split.Offer(
        Compose(*map, split.grammar(), {{body, source->cost - map->cost - items.cost}, kept}));
  }
}

void InvertFilter(Split& split) {
  InvertFilterUnderMap(split);
  SolveOverSources(
      split, "filter", HasSubsequence, [&](size_t row, Value source, std::vector<Case>& cases) {
        MarkKept(source, split.output(row),
                 [&](Value item, bool keep) { cases.push_back({row, {item}, Value::Bool(keep)}); });
      });
}

}  // namespace

const Rule kFilterRule{.fits = IsList, .apply = InvertFilter, .share = 4};

}  // namespace levin::search
