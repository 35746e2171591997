// (filter p xs): any list that has the output as a subsequence gives cases for p.
#include "scheduler/search/rules/body.h"

namespace levin::search {
namespace {

// Tells `mark` whether each item of `source` is kept, and returns whether that makes `output`.
template <typename Mark>
bool MarkKept(Value source, Value output, const Mark& mark) {
  size_t kept = 0;
  for (const Value item : source) {
    const bool keep = kept < output.size() && Equal(item, output[kept]);
    mark(item, keep);
    kept += keep ? 1 : 0;
  }
  return kept == output.size();
}

void InvertFilter(Split& split) {
  SolveOverSources(
      split, "filter",
      [](Value source, Value output) {
        return source.size() >= output.size() && MarkKept(source, output, [](Value, bool) {});
      },
      [&](size_t row, Value source, std::vector<Case>& cases) {
        MarkKept(source, split.output(row),
                 [&](Value item, bool keep) { cases.push_back({row, {item}, Value::Bool(keep)}); });
      });
}

}  // namespace

const Rule kFilterRule{.fits = IsList, .apply = InvertFilter, .share = 4};

}  // namespace levin::search
