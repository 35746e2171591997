// Outputs that sum up what a lambda gives on each item of a list, as (length (filter p xs)) does.
// They give no cases for the lambda, but it can be searched for alone, on the list's items.
#include <algorithm>
#include <array>
#include <utility>

#include "interpreter/hash.h"
#include "scheduler/search/enumerator.h"
#include "scheduler/search/rules/body.h"
#include "scheduler/search/rules/comparison.h"
#include "scheduler/search/rules/rules.h"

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
  // Whether `results`, one for each item of `list`, lead to `output`.
  bool (*explains)(Value list, Results results, Value output);
};

constexpr std::array kForms{
    Form{"length", "filter", MayCount, HasCount},   Form{"sum", "filter", Always, KeepsTotal},
    Form{"sum", "map", Always, HasTotal},           Form{"car", "filter", IsAnItem, KeepsFirst},
    Form{"map", "filter", IsNoLonger, HasLengthOf}, Form{"", "all", Always, HoldsForAll},
    Form{"", "any", Always, HoldsForAny},           Form{"", "sort-by", HasSameItems, SortsInto},
    Form{"sum.", "map", Always, HasTotal},          Form{"sum.", "filter", Always, KeepsTotal},
    Form{"", "concat-map", IsEmptyIfItIs, Spells}};

// A form, with the functions that play its roles.
struct Summary {
  TypeId result() const { return inner->RoleSlot(0).type; }

  const Form* form;
  const Production* outer;
  const Production* inner;
};

constexpr size_t kMostCalls = 256;
constexpr size_t kItemsInTable = 24;
// A shorter list rules out too few lambdas to be tried first.
constexpr size_t kTellingLength = 3;

// The lambda's calls, with a row's in one run. Short lists come first, since most lambdas are
// dropped at the first.
std::vector<Case> CallsOn(Split& split, const Entry& source) {
  std::vector<size_t> rows(split.rows().begin(), split.rows().end());
  std::ranges::sort(rows, {}, [&](size_t row) {
    const size_t size = source.values[row].size();
    return std::tuple(size < kTellingLength, size / 2, Mix(split.table().context().seed, row));
  });
  std::vector<Case> calls;
  for (const size_t row : rows) {
    if (calls.size() + source.values[row].size() > kMostCalls) continue;
    for (const Value item : source.values[row]) calls.push_back({row, {item}, Value::Empty()});
  }
  return calls;
}

// Tries lambdas on the items of one list, cheapest first.
class ItemSearch {
 public:
  ItemSearch(Split& split, const Entry& source, std::span<const Summary> summaries,
             std::vector<Case> calls, Reach reach)
      : split_(split),
        meter_(split.meter()),
        source_(source),
        summaries_(summaries),
        calls_(std::move(calls)),
        reach_(reach),
        all_(ContextOf(calls_)),
        table_(split.grammar(),
               ContextOf(std::span(calls_).first(std::min(calls_.size(), kItemsInTable)))),
        results_(calls_.size()) {}

  void Run() {
    meter_.Charge(kStepsToStartTable + (4 * calls_.size()));
    {
      const StepMeter::Allowance allowance(meter_, 0.3);
      for (int cost = 1; cost < Bound() && table_.BuildAll(cost, meter_);) ++cost;
    }
    const TypeId truth = split_.universe().Find(Type::Bool());
    if (split_.grammar().open_literals() &&
        std::ranges::count(summaries_, truth, &Summary::result) != 0) {
      const StepMeter::Allowance allowance(meter_, 0.2);
      Solver solver(table_, meter_);
      ScanNumbers(solver, Bound(), 2, [&](const Entry& key) {
        if (UsesItem(key)) TryCuts(key);
        return key.cost < Bound();
      });
    }
    Enumerate();
    meter_.Free(table_.bytes());
  }

 private:
  bool UsesItem(const Entry& body) const {
    return (body.uses & Entry::Bit(table_.variable_count() - 1)) != 0;
  }

  Context ContextOf(std::span<const Case> calls) const {
    const int signature = summaries_.front().inner->RoleSlot(0).signature;
    return BodyContext(split_.table(), split_.grammar().signature(signature).parameters, calls,
                       reach_);
  }

  // Only a body that costs less is of use.
  int BoundFor(const Summary& summary) const {
    return split_.bound() - (summary.outer != nullptr ? summary.outer->cost : 0) -
           summary.inner->cost - source_.cost;
  }
  int Bound() const {
    int bound = 0;
    for (const Summary& summary : summaries_) bound = std::max(bound, BoundFor(summary));
    return std::min(bound, kMaxCost);
  }

  Value ResultOn(const Entry& body, size_t call) {
    const Value* frame = all_.frames.data() + (call * all_.variables.size());
    return meter_.Evaluate(meter_.FuelFor(body.cost), [&] {
      return call < table_.rows() ? ValueAt(body, call, frame, meter_.machine())
                                  : body.Run(meter_.machine(), frame);
    });
  }

  // Extends results_ past the `known` ones with result(call), only as far as it must.
  template <typename Result>
  bool Explains(const Summary& summary, size_t& known, const Result& result) {
    for (size_t first = 0; first < calls_.size();) {
      const size_t row = calls_[first].row;
      const Value list = source_.values[row];
      for (; known < first + list.size(); ++known) {
        results_[known] = result(known);
        if (results_[known].failed()) return false;
      }
      meter_.Charge(1 + (list.size() / kItemsPerStep));
      if (!summary.form->explains(list, std::span(results_).subspan(first, list.size()),
                                  split_.output(row)))
        return false;
      first += list.size();
    }
    return true;
  }

  void Report(const Summary& summary, const Solution& body) {
    const Solution call =
        Compose(*summary.inner, split_.grammar(), std::array{body, split_.Of(source_)});
    if (summary.form->outer != "map") {
      split_.Offer(summary.outer == nullptr ? call : split_.Call(summary.outer, {call}));
      return;
    }
    // The items that are kept give cases for the lambda of `map`.
    std::vector<Case> cases;
    std::array<size_t, kMaxRows> done{};
    for (size_t i = 0; i < calls_.size(); ++i) {
      const size_t row = calls_[i].row;
      if (results_[i].AsBool())
        cases.push_back({row, calls_[i].arguments, split_.output(row)[done[row]++]});
    }
    if (!IsFunction(split_, cases, 1, Reach::kEverything)) return;
    const auto mapper = SolveBody(split_, *summary.outer, std::move(cases), call.cost, 0.5);
    split_.Offer(split_.Call(summary.outer, {mapper, call}));
  }

  void Enumerate() {
    std::vector<TypeId> types;
    for (const Summary& summary : summaries_) {
      if (std::ranges::count(types, summary.result()) == 0) types.push_back(summary.result());
    }
    Enumerator enumerator(meter_);
    for (int cost = 1; cost < Bound(); ++cost) {
      for (const TypeId type : types) {
        const auto visit = [&](const Entry& body) { return Try(body, type); };
        if (!enumerator.ForEach(table_, type, cost, false, visit)) return;
      }
    }
  }

  bool Try(const Entry& body, TypeId type) {
    if (!UsesItem(body)) return true;
    Value* mark = meter_.machine().Mark();
    meter_.CountCandidate();
    size_t known = 0;
    for (const Summary& summary : summaries_) {
      if (summary.result() == type && body.cost < BoundFor(summary) &&
          Explains(summary, known, [&](size_t call) { return ResultOn(body, call); })) {
        Report(summary, Solver(table_, meter_).ToSolution(body));
      }
    }
    meter_.machine().Release(mark);
    return !meter_.exhausted();
  }

  // Enumeration has only small numbers, so the tests that compare `key` with any other are tried
  // by what they keep: the items on one side of a cut.
  void TryCuts(const Entry& key) {
    std::vector<int64_t> keys;
    for (size_t call = 0; call < calls_.size(); ++call) {
      Value* mark = meter_.machine().Mark();
      const Value value = ResultOn(key, call);
      meter_.machine().Release(mark);
      if (!value.is_small()) return;
      keys.push_back(value.AsInt());
    }
    std::vector<int64_t> sorted = keys;
    std::ranges::sort(sorted);
    sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
    meter_.Charge(2 * keys.size());
    for (const Summary& summary : summaries_) {
      if (split_.universe().type(summary.result()) != Type::Bool()) continue;
      for (const bool keep_above : {true, false})
        TryDirection(summary, key, keys, sorted, keep_above);
    }
  }

  // The cuts that fit are in one run, and the roundest of them is taken.
  void TryDirection(const Summary& summary, const Entry& key, std::span<const int64_t> keys,
                    std::span<const int64_t> sorted, bool keep_above) {
    const auto explains = [&](int64_t cut) {
      size_t known = 0;
      return Explains(summary, known,
                      [&](size_t call) { return Value::Bool((keys[call] > cut) == keep_above); });
    };
    const auto first = std::find_if(sorted.begin(), sorted.end() - 1, explains);
    if (first == sorted.end() - 1) return;
    const auto past = std::find_if_not(first, sorted.end() - 1, explains);
    const Interval below{sorted.front(), *first};
    const Interval above{*past, sorted.back()};
    const auto test = Separate(split_, Solver(table_, meter_), key, keep_above ? above : below,
                               keep_above ? below : above);
    if (test && test->cost < BoundFor(summary) && explains(*first)) Report(summary, *test);
  }

  Split& split_;
  StepMeter& meter_;
  const Entry& source_;
  std::span<const Summary> summaries_;
  std::vector<Case> calls_;
  Reach reach_;
  // A row for every call. The table has only the first few.
  Context all_;
  Table table_;
  std::vector<Value> results_;
};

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
    if (entry.uses != 0 && split.NeverFails(entry) && !split.EveryRow(is_dull))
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
      list->summaries.push_back({&form, outer, inner});
    }
  }
}

void SearchItems(Split& split, const SummarisedList& list) {
  constexpr uint64_t kLeastSteps = 3000;
  const std::vector<Case> calls = CallsOn(split, *list.source);
  if (calls.size() < 2 * kTellingLength) return;
  for (const Reach reach : {Reach::kParameters, Reach::kEverything}) {
    const StepMeter::Allowance allowance(split.meter(), reach == Reach::kParameters ? 0.6 : 1);
    if (split.meter().remaining() >= kLeastSteps)
      ItemSearch(split, *list.source, list.summaries, calls, reach).Run();
  }
}

}  // namespace

void InvertSummary(Split& split) {
  constexpr uint64_t kLeastSteps = 10'000;
  if (split.row_count() < 3 || split.meter().remaining() < kLeastSteps) return;
  const StepMeter::Allowance part(split.meter(), FractionInLambda(split));
  std::vector<SummarisedList> lists;
  for (const Form& form : kForms) {
    const auto outers = form.outer.empty()
                            ? std::vector<const Production*>{nullptr}
                            : split.grammar().WithRole(form.outer, split.goal().type);
    for (const Production* outer : outers) AddSummaries(split, form, outer, lists);
  }
  std::ranges::stable_sort(lists, {}, [](const SummarisedList& list) { return list.source->cost; });
  for (size_t rank = 0; rank < lists.size(); ++rank) {
    const StepMeter::Allowance allowance(split.meter(), rank == 0 ? 0.7 : FractionOfRank(rank + 1));
    SearchItems(split, lists[rank]);
  }
}

}  // namespace levin::search
