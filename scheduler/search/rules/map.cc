// (map f xs): any list as long as the output gives cases for f, item by item.
#include "scheduler/search/rules/body.h"

namespace levin::search {
namespace {

void InvertMap(Split& split) {
  SolveOverSources(
      split, "map", [](Value source, Value output) { return source.size() == output.size(); },
      [&](size_t row, Value source, std::vector<Case>& cases) {
        for (size_t i = 0; i < source.size(); ++i)
          cases.push_back({row, {source[i]}, split.output(row)[i]});
      });
}

}  // namespace

const Rule kMapRule{.fits = IsList, .apply = InvertMap, .share = 4};

}  // namespace levin::search
