// Outputs that sum up what a lambda gives on each item of a list, as (length (filter p xs)) does.
// They give no cases for the lambda, but it can be searched for alone, on the list's items.
#include <algorithm>
#include <array>
#include <utility>

#include "scheduler/search/rules/item_search.h"

namespace levin::search {
namespace {

using Results = std::span<const Value>;

int64_t CountKept(Results results) { return std::ranges::count_if(results, &Value::AsBool); }

bool HasCount(Value /*list*/, Results results, Value output) {
  return CountKept(results) == output.AsInt();
}

bool HasLengthOf(Value /*list*/, Results results, Value output) {
  return std::cmp_equal(CountKept(results), output.size());
}

bool HasTotal(Value /*list*/, Results results, Value output) {
  __int128_t total = 0;
  for (const Value result : results) total += result.AsInt();
  return total == output.AsInt();
}

bool KeepsTotal(Value list, Results results, Value output) {
  __int128_t total = 0;
  for (size_t i = 0; i < list.size(); ++i) total += results[i].AsBool() ? list[i].AsInt() : 0;
  return total == output.AsInt();
}

bool KeepsFirst(Value list, Results results, Value output) {
  const size_t first = std::ranges::find_if(results, &Value::AsBool) - results.begin();
  return first < list.size() && Equal(list[first], output);
}

bool HoldsForAll(Value /*list*/, Results results, Value output) {
  return std::ranges::all_of(results, &Value::AsBool) == output.AsBool();
}

bool HoldsForAny(Value /*list*/, Results results, Value output) {
  return std::ranges::any_of(results, &Value::AsBool) == output.AsBool();
}

// The keys are numbers, and ties keep their order.
bool SortsInto(Value list, Results keys, Value output) {
  for (size_t i = 0; i < list.size(); ++i) {
    size_t place = 0;
    for (size_t j = 0; j < list.size(); ++j)
      place += std::pair(keys[j].AsInt(), j) < std::pair(keys[i].AsInt(), i) ? 1 : 0;
    if (!Equal(list[i], output[place])) return false;
  }
  return true;
}

bool Spells(Value /*list*/, Results parts, Value output) {
  for (const Value part : parts) {
    if (part.size() > output.size() || !Equal(part, output.Slice(0, part.size()))) return false;
    output = output.From(part.size());
  }
  return output.empty();
}

bool Always(Value /*list*/, Value /*output*/) { return true; }
bool MayCount(Value list, Value output) {
  return output.AsInt() >= 0 && std::cmp_less_equal(output.AsInt(), list.size());
}
bool IsNoLonger(Value list, Value output) { return output.size() <= list.size(); }
bool IsAnItem(Value list, Value output) {
  return std::ranges::any_of(list, [&](Value item) { return Equal(item, output); });
}
bool HasSameItems(Value list, Value output) {
  if (list.size() != output.size()) return false;
  uint64_t difference = 0;
  for (size_t i = 0; i < list.size(); ++i) difference += Hash(list[i]) - Hash(output[i]);
  return difference == 0;
}
bool IsEmptyIfItIs(Value list, Value output) { return !list.empty() || output.empty(); }

// (outer (inner lambda list)), by role. There may be no outer call.
struct Form {
  std::string_view outer;
  std::string_view inner;
  // Whether any lambda could do it.
  bool (*suits)(Value list, Value output);
  bool (*explains)(Value list, Results results, Value output);
};

constexpr std::array kForms{
    Form{"length", "filter", MayCount, HasCount},   Form{"sum", "filter", Always, KeepsTotal},
    Form{"sum", "map", Always, HasTotal},           Form{"car", "filter", IsAnItem, KeepsFirst},
    Form{"map", "filter", IsNoLonger, HasLengthOf}, Form{"", "all", Always, HoldsForAll},
    Form{"", "any", Always, HoldsForAny},           Form{"", "sort-by", HasSameItems, SortsInto},
    Form{"", "concat-map", IsEmptyIfItIs, Spells}};

// The items that are kept give cases for the lambda of `map`.
void MapKept(Split& split, const Production& map, const Solution& kept,
             std::span<const Case> tests) {
  std::vector<Case> cases;
  std::array<size_t, kMaxRows> done{};
  for (const Case& test : tests) {
    if (test.output.AsBool())
      cases.push_back({test.row, test.arguments, split.output(test.row)[done[test.row]++]});
  }
  if (!IsFunction(split, cases, 1, Reach::kEverything)) return;
  if (const auto body = SolveBody(split, map, std::move(cases), kept.cost, 0.5))
    split.Offer(Compose(map, split.grammar(), {*body, kept}));
}

Summary SummaryOf(Split& split, const Form& form, const Production* outer,
                  const Production* inner) {
  return {inner, outer == nullptr ? 0 : outer->cost, form.explains,
          [&split, outer](const Solution& call, std::span<const Case> results) {
            if (outer != nullptr && outer->role == "map") {
              MapKept(split, *outer, call, results);
            } else {
              split.Offer(outer == nullptr ? call : Compose(*outer, split.grammar(), {call}));
            }
          }};
}

// The variables of that type, or else the cheapest two lists that have items to tell apart.
std::vector<const Entry*> PlainSources(Split& split, TypeId type) {
  std::vector<const Entry*> sources;
  const StepMeter::Allowance allowance(split.meter(), 0.02);
  split.solver().Scan(type, split.bound(), 4, [&](const Entry& entry) {
    const bool has_enough =
        sources.size() >= 2 || (!sources.empty() && sources[0]->production == nullptr);
    if (entry.production != nullptr && has_enough) return false;
    const auto is_dull = [&](size_t row) {
      const Value list = entry.values[row];
      return list.size() < 3 || Equal(list[0], list[list.size() - 1]);
    };
    if (entry.uses != 0 &&
        split.EveryRow([&](size_t row) { return !entry.values[row].failed(); }) &&
        !split.EveryRow(is_dull))
      sources.push_back(&entry);
    return true;
  });
  return sources;
}

bool Suits(Split& split, const Form& form, const Entry& source) {
  const auto holds = [&](const auto& test) {
    return split.EveryRow([&](size_t row) {
      const Value list = source.values[row];
      return split.meter().Charge(1 + list.size()) && test(list, split.output(row));
    });
  };
  // Where each item has one of its own in the output, the rule for `map` has cases to go by.
  const bool changes_length = form.outer == "map" || form.inner == "concat-map";
  return holds(form.suits) && !(changes_length && holds([](Value list, Value output) {
                                  return list.size() == output.size();
                                }));
}

struct SummarisedList {
  const Entry* source;
  std::vector<Summary> summaries;
};

void AddSummaries(Split& split, const Form& form, const Production* outer,
                  std::vector<SummarisedList>& lists) {
  const TypeId result =
      outer == nullptr ? split.goal().type : outer->RoleSlot(outer->arity - 1).type;
  for (const Production* inner : split.grammar().WithRole(form.inner, result)) {
    if (form.inner == "sort-by" && split.universe().type(inner->RoleSlot(0).type) != Type::Int())
      continue;
    for (const Entry* source : PlainSources(split, inner->RoleSlot(1).type)) {
      if (!Suits(split, form, *source)) continue;
      auto list = std::ranges::find(lists, source, &SummarisedList::source);
      if (list == lists.end()) list = lists.insert(list, {source, {}});
      list->summaries.push_back(SummaryOf(split, form, outer, inner));
    }
  }
}

void InvertSummaries(Split& split) {
  constexpr uint64_t kLeastSteps = 10'000;
  // This search spends all that it is given, which within a lambda is seldom worth it.
  constexpr double kShareInLambda = 0.3;
  if (split.row_count() < 3 || split.meter().remaining() < kLeastSteps) return;
  const bool in_lambda = split.solver().table().context().innermost != 0;
  const StepMeter::Allowance part(split.meter(), in_lambda ? kShareInLambda : 1);
  std::vector<SummarisedList> lists;
  for (const Form& form : kForms) {
    const auto outers = form.outer.empty()
                            ? std::vector<const Production*>{nullptr}
                            : split.grammar().WithRole(form.outer, split.goal().type);
    for (const Production* outer : outers) AddSummaries(split, form, outer, lists);
  }
  std::ranges::stable_sort(lists, {}, [](const SummarisedList& list) { return list.source->cost; });
  for (size_t rank = 0; rank < lists.size(); ++rank) {
    const StepMeter::Allowance allowance(split.meter(), rank == 0 ? 0.7 : ShareOfRank(rank + 1));
    SearchItems(split, *lists[rank].source, lists[rank].summaries);
  }
}

}  // namespace

const Rule kSummaryRule{.fits = AnyType, .apply = InvertSummaries, .share = 1};

}  // namespace levin::search
