// (reverse xs): xs is the output reversed.
#include "scheduler/search/rules/rule.h"

namespace levin::search {
namespace {

void InvertReverse(Split& split) {
  const Production* reverse = split.Role("reverse");
  if (reverse == nullptr ||
      split.EveryRow([&](size_t row) { return split.output(row).size() < 2; }))
    return;
  const Goal reversed = split.Subgoal(split.goal().type, [&](size_t row) {
    const std::span<const Value> items = split.output(row).items();
    return split.Sequence(std::vector(items.rbegin(), items.rend()));
  });
  if (const auto inner = split.Solve(reversed, reverse->cost, 1))
    split.Offer(Compose(*reverse, split.grammar(), {*inner}));
}

}  // namespace

const Rule kReverseRule{.fits = IsList, .apply = InvertReverse, .share = 0.25};

}  // namespace levin::search
