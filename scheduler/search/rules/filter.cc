// (filter p xs): any list that has the output as a subsequence gives cases for p.
#include "scheduler/search/rules/body.h"
#include "scheduler/search/rules/subsequence.h"

namespace levin::search {
namespace {

// It is not where one of two equal items is.
bool IsClearWhichAreKept(Value source, Value output, Worker& worker) {
  bool is_clear = true;
  MarkKept(source, output, [&](Value item, bool keep) {
    is_clear =
        is_clear && (keep || PlaceOf(Value::Sequence(&item, 1), output, worker) == output.size());
  });
  return is_clear;
}

// Adds a case for each of `items`, which is kept if its counterpart in `source` is.
void AddKeptCases(Split& split, size_t row, Value source, Value items, std::vector<Case>& cases) {
  size_t i = 0;
  MarkKept(source, split.output(row),
           [&](Value, bool keep) { cases.push_back({row, {items[i++]}, Value::Bool(keep)}); });
}

// (map f (filter p xs)), where the test needs what f leaves out, such as another field of a record.
void InvertFilterUnderMap(Split& split) {
  constexpr size_t kSourcesSeen = 8;
  const Worker::Allowance allowance(split.worker(), 0.15);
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
      if (IsClearWhichAreKept(source->values[row], split.output(row), split.worker())) {
        AddKeptCases(split, row, source->values[row], items.values[row], cases);
      }
      return true;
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
  SolveOverSources(split, "filter", HasSubsequence,
                   [&](size_t row, Value source, std::vector<Case>& cases) {
                     AddKeptCases(split, row, source, source, cases);
                   });
}

}  // namespace

const Rule kFilterRule{.fits = IsList, .apply = InvertFilter, .share = 4};

}  // namespace levin::search
