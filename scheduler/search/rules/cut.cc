// A list that starts or ends with the output is cut somewhere. That gives a goal for the count of
// `take` or `drop`, and cases for the test of `take-while` or `drop-while`.
#include "scheduler/search/rules/body.h"
#include "scheduler/search/rules/cover.h"

namespace levin::search {
namespace {

// Which side of the cut the output is.
struct Side {
  // How many items come before the cut.
  size_t Cut(Value source, Value output) const {
    return is_front ? output.size() : source.size() - output.size();
  }
  bool Holds(Value source, Value output) const {
    return output.size() <= source.size() &&
           Equal(source.Slice(is_front ? 0 : Cut(source, output), output.size()), output);
  }

  bool is_front;
  std::string_view by_count;
  std::string_view by_test;
};

void CutByCount(Split& split, const Side& side) {
  constexpr size_t kMostSources = 2;
  const Production* cut = split.Role(side.by_count);
  if (cut == nullptr) return;
  const auto holds = [&](Value source, Value output) { return side.Holds(source, output); };
  size_t rank = 0;
  for (const Entry* source : FindSources(split, split.goal().type, kMostSources, holds)) {
    const auto place = [&](size_t row) { return side.Cut(source->values[row], split.output(row)); };
    Goal count = split.Subgoal(cut->RoleSlot(0).type, [&](size_t row) {
      return Value::Small(static_cast<int64_t>(place(row)));
    });
    // At the end of the list, any larger count would do as well.
    count.rows =
        RowsWhere(split, [&](size_t row) { return place(row) < source->values[row].size(); });
    if (std::popcount(count.rows) < 3) continue;
    if (const auto found = split.Solve(count, cut->cost + source->cost, ShareOfRank(1 + rank++)))
      split.Offer(Compose(*cut, split.grammar(), {*found, split.solver().ToSolution(*source)}));
  }
}

void CutByTest(Split& split, const Side& side) {
  SolveOverSources(
      split, side.by_test, [&](Value source, Value output) { return side.Holds(source, output); },
      [&](size_t row, Value source, std::vector<Case>& cases) {
        const size_t cut = side.Cut(source, split.output(row));
        for (size_t i = 0; i <= cut && i < source.size(); ++i)
          cases.push_back({row, {source[i]}, Value::Bool(i < cut)});
      });
}

void InvertCut(Split& split) {
  for (const Side& side : {Side{true, "take", "take-while"}, Side{false, "drop", "drop-while"}}) {
    const StepMeter::Allowance allowance(split.meter(), side.is_front ? 0.6 : 1);
    CutByCount(split, side);
    CutByTest(split, side);
  }
}

}  // namespace

const Rule kCutRule{.fits = IsList, .apply = InvertCut, .share = 0.5};

}  // namespace levin::search
