// An output that is a stretch of an input is cut out in stages: a stored term that holds it and
// little else is a new input, from which the search starts afresh.
#include <algorithm>
#include <cmath>

#include "scheduler/search/rules/body.h"

namespace levin::search {
namespace {

void InvertNarrowing(Split& split) {
  constexpr size_t kMostHolders = 400;
  constexpr size_t kHoldersTried = 4;
  const auto holds = [&](Value whole, Value part) {
    return part.empty() ||
           (part.size() <= whole.size() && PlaceOf(part, whole, split.meter()) < whole.size());
  };
  if (split.EveryRow([&](size_t row) { return split.output(row).size() < 2; })) return;
  // The cheapest holder is the input itself.
  const std::vector<const Entry*> holders =
      FindSources(split, split.goal().type, kMostHolders, holds);
  if (holders.size() < 2) return;

  // The bits of a holder, and roughly those of the cuts still to make at each end.
  const auto promise = [&](const Entry* holder) {
    constexpr double kCutBits = 13;
    size_t before = 0;
    size_t after = 0;
    split.EveryRow([&](size_t row) {
      const size_t place = PlaceOf(split.output(row), holder->values[row], split.meter());
      before += place;
      after += holder->values[row].size() - split.output(row).size() - place;
      return true;
    });
    const auto cut = [&](size_t items) {
      return items == 0 ? 0
                        : kCutBits + (3 * std::log2(1 + (static_cast<double>(items) /
                                                         static_cast<double>(split.row_count()))));
    };
    return holder->cost + cut(before) + cut(after);
  };
  std::vector<std::pair<double, const Entry*>> ranked;
  const double unaided = promise(holders.front());
  for (const Entry* holder : std::span(holders).subspan(1)) {
    if (const double bits = promise(holder); bits < unaided + 4) ranked.emplace_back(bits, holder);
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<double, const Entry*>::first);
  for (size_t rank = 0; rank < std::min(ranked.size(), kHoldersTried); ++rank) {
    if (const auto found =
            SolveFrom(split, *ranked[rank].second, split.goal().type, ShareOfRank(rank)))
      split.Offer(*found);
  }
}

}  // namespace

const Rule kNarrowingRule{.fits = IsList, .apply = InvertNarrowing, .share = 1.5};

}  // namespace levin::search
