// (scan f xs): each item of the output comes from the one before it and the next of xs.
#include "scheduler/search/rules/body.h"

namespace levin::search {
namespace {

void InvertScan(Split& split) {
  SolveOverSources(
      split, "scan",
      [](Value source, Value output) {
        return source.size() == output.size() && (source.empty() || Equal(source[0], output[0]));
      },
      [&](size_t row, Value source, std::vector<Case>& cases) {
        const Value output = split.output(row);
        for (size_t i = 1; i < source.size(); ++i)
          cases.push_back({row, {output[i - 1], source[i]}, output[i]});
      });
}

}  // namespace

const Rule kScanRule{.fits = IsList, .apply = InvertScan, .share = 0.5};

}  // namespace levin::search
