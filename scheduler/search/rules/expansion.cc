// (concat-map f xs), where the output shows which part each item made. That gives cases for f.
#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "scheduler/search/rules/body.h"
#include "scheduler/search/rules/subsequence.h"

namespace levin::search {
namespace {

// Tells `take` the place of each item and its run of copies, which may be empty, and returns
// whether those make `output`.
template <typename Take>
bool CutIntoCopies(Value source, Value output, const Take& take) {
  for (size_t i = 0; i < source.size(); ++i) {
    const auto is_copy = [&](Value item) { return Equal(item, source[i]); };
    const size_t copies = std::ranges::find_if_not(output, is_copy) - output.begin();
    take(i, output.Slice(0, copies));
    output = output.From(copies);
  }
  return output.empty();
}

void InvertCopies(Split& split) {
  // With at most one copy of each, it is a filter.
  const auto has_no_run = [&](size_t row) {
    const Value output = split.output(row);
    return std::ranges::adjacent_find(output, [](Value a, Value b) { return Equal(a, b); }) ==
           output.end();
  };
  if (split.EveryRow(has_no_run)) return;
  SolveOverSources(
      split, "concat-map",
      [](Value source, Value output) {
        return CutIntoCopies(source, output, [](size_t, Value) {});
      },
      [&](size_t row, Value source, std::vector<Case>& cases) {
        split.meter().Charge(2 * source.size());
        // Equal items that meet, once those without copies are gone, could share a run in any way.
        const size_t first_case = cases.size();
        Value running = Value::Failed(Failure::kRequested);
        absl::flat_hash_set<uint64_t> unclear;
        CutIntoCopies(source, split.output(row), [&](size_t i, Value copies) {
          if (Equal(running, source[i])) unclear.insert(Hash(running));
          if (!copies.empty()) running = source[i];
          cases.push_back({row, {source[i]}, copies});
        });
        const auto is_unclear = [&](const Case& call) {
          return unclear.contains(Hash(call.arguments[0]));
        };
        cases.erase(std::remove_if(cases.begin() + static_cast<ptrdiff_t>(first_case), cases.end(),
                                   is_unclear),
                    cases.end());
      });
}

// Each part starts with its item, and ends where the next item is.
void InvertAdditions(Split& split) {
  SolveOverSources(
      split, "concat-map",
      [](Value source, Value output) {
        return source.empty() ? output.empty()
                              : HasSubsequence(output, source) && Equal(source[0], output[0]);
      },
      [&](size_t row, Value source, std::vector<Case>& cases) {
        const Value output = split.output(row);
        split.meter().Charge(output.size());
        const std::vector<std::optional<bool>> is_item = WhichAreKept(output, source);
        for (size_t start = 0, end = 1; start < output.size(); start = end++) {
          while (end < output.size() && is_item[end] == false) ++end;
          if (is_item[start] == true && (end == output.size() || is_item[end] == true))
            cases.push_back({row, {output[start]}, output.Slice(start, end - start)});
        }
      });
}

void InvertExpansion(Split& split) {
  InvertCopies(split);
  const StepMeter::Allowance allowance(split.meter(), 0.4);
  InvertAdditions(split);
}

}  // namespace

const Rule kExpansionRule{.fits = IsList, .apply = InvertExpansion, .share = 1};

}  // namespace levin::search
