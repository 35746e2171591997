#include "scheduler/search/rules/item_search.h"

#include <algorithm>

#include "interpreter/hash.h"
#include "scheduler/search/enumerator.h"
#include "scheduler/search/rules/comparison.h"

namespace levin::search {
namespace {

constexpr size_t kMostCalls = 256;
constexpr size_t kItemsInTable = 24;
// A shorter list rules out too few lambdas to be tried first.
constexpr size_t kTellingLength = 3;
constexpr uint64_t kLeastStepsForItems = 3000;

// The lambda's calls, with a row's in one run. Short lists come first, since most lambdas are
// dropped at the first.
std::vector<Case> CallsOn(Split& split, const Entry& source) {
  std::vector<size_t> rows;
  split.EveryRow([&](size_t row) {
    rows.push_back(row);
    return true;
  });
  std::ranges::sort(rows, {}, [&](size_t row) {
    const size_t size = source.values[row].size();
    return std::tuple(size < kTellingLength, size / 2,
                      Mix(split.solver().table().context().seed, row));
  });
  std::vector<Case> calls;
  for (const size_t row : rows) {
    if (calls.size() + source.values[row].size() > kMostCalls) continue;
    for (const Value item : source.values[row]) calls.push_back({row, {item}, Value::Empty()});
  }
  return calls;
}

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
    const auto is_test = [&](const Summary& summary) { return TakesTest(summary); };
    if (split_.grammar().open_literals() && std::ranges::any_of(summaries_, is_test)) {
      const StepMeter::Allowance allowance(meter_, 0.2);
      Solver(table_, meter_)
          .Scan(split_.universe().Find(Type::Int()), Bound(), 2, [&](const Entry& key) {
            if (UsesItem(key)) TryCuts(key);
            return key.cost < Bound();
          });
    }
    Enumerate();
    meter_.Free(table_.bytes());
  }

 private:
  static TypeId ResultOf(const Summary& summary) { return summary.production->RoleSlot(0).type; }
  bool TakesTest(const Summary& summary) const {
    return split_.universe().type(ResultOf(summary)) == Type::Bool();
  }

  bool UsesItem(const Entry& body) const {
    return (body.uses & Entry::Bit(table_.variable_count() - 1)) != 0;
  }

  Context ContextOf(std::span<const Case> calls) const {
    const int signature = summaries_.front().production->RoleSlot(0).signature;
    return BodyContext(split_.solver().table(), split_.grammar().signature(signature).parameters,
                       calls, reach_);
  }

  // Only a body that costs less is of use.
  int BoundFor(const Summary& summary) const {
    return split_.bound() - summary.spent - summary.production->cost - source_.cost;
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
      if (!summary.explains(list, std::span(results_).subspan(first, list.size()),
                            split_.output(row)))
        return false;
      first += list.size();
    }
    return true;
  }

  void Report(const Summary& summary, const Solution& body) {
    for (size_t call = 0; call < calls_.size(); ++call) calls_[call].output = results_[call];
    summary.found(
        Compose(*summary.production, split_.grammar(), {body, split_.solver().ToSolution(source_)}),
        calls_);
  }

  void Enumerate() {
    std::vector<TypeId> types;
    for (const Summary& summary : summaries_) {
      if (std::ranges::count(types, ResultOf(summary)) == 0) types.push_back(ResultOf(summary));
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
      if (ResultOf(summary) == type && body.cost < BoundFor(summary) &&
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
      if (!TakesTest(summary)) continue;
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
    const auto test = Separate(Solver(table_, meter_).ToSolution(key), keep_above ? above : below,
                               keep_above ? below : above, split_.grammar());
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

}  // namespace

void SearchItems(Split& split, const Entry& source, std::span<const Summary> summaries) {
  const std::vector<Case> calls = CallsOn(split, source);
  if (calls.size() < 2 * kTellingLength) return;
  for (const Reach reach : {Reach::kParameters, Reach::kEverything}) {
    const StepMeter::Allowance allowance(split.meter(), reach == Reach::kParameters ? 0.6 : 1);
    if (split.meter().remaining() >= kLeastStepsForItems)
      ItemSearch(split, source, summaries, calls, reach).Run();
  }
}

}  // namespace levin::search
