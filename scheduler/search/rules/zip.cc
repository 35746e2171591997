// (zip-with f xs ys): two lists, the shorter as long as the output, give cases for f. One of them
// may be a range, which makes this a map with an index.
#include <algorithm>

#include "scheduler/search/rules/body.h"
#include "scheduler/search/rules/zip_guess.h"

namespace levin::search {
namespace {

std::vector<ZipGuess> GuessZips(Split& split) {
  constexpr size_t kExactSources = 16;
  constexpr size_t kLongerSources = 3;
  const auto exact = [](Value source, Value output) { return source.size() == output.size(); };
  const auto longer = [](Value source, Value output) { return source.size() >= output.size(); };
  std::vector<ZipGuess> guesses;
  for (const Production* production : split.grammar().WithRole("zip-with", split.goal().type)) {
    const TypeId left_type = production->RoleSlot(1).type;
    const TypeId right_type = production->RoleSlot(2).type;
    const auto lefts = FindSources(split, left_type, kLongerSources, longer, "map");
    if (lefts.empty()) continue;
    auto rights = FindSources(split, right_type, kExactSources, exact, "map");
    // The shorter list may be the one on either side.
    for (const Entry* right : FindSources(split, right_type, kLongerSources, longer, "map")) {
      if (std::ranges::count(rights, right) == 0) rights.push_back(right);
    }
    for (const Entry* left : lefts) {
      for (const Entry* right : rights) {
        const bool is_mirror = std::ranges::count(lefts, right) != 0 &&
                               std::ranges::find(lefts, right) <= std::ranges::find(lefts, left);
        const bool fits = split.EveryRow([&](size_t row) {
          return std::min(left->values[row].size(), right->values[row].size()) ==
                 split.output(row).size();
        });
        if (fits && !is_mirror) guesses.push_back({production, left, right});
      }
    }
  }
  std::ranges::stable_sort(guesses, {}, &ZipGuess::cost);
  return guesses;
}

void InvertZip(Split& split) {
  size_t rank = 0;
  for (const ZipGuess& guess : GuessZips(split)) {
    const auto& [production, left, right] = guess;
    if (split.meter().exhausted()) return;
    std::vector<Case> cases;
    split.EveryRow([&](size_t row) {
      for (size_t i = 0; i < split.output(row).size(); ++i) {
        cases.push_back({row, {left->values[row][i], right->values[row][i]}, split.output(row)[i]});
      }
      return true;
    });
    if (!IsFunction(split, cases, 2, Reach::kEverything)) continue;
    const Reach reach =
        IsFunction(split, cases, 2, Reach::kParameters) ? Reach::kParameters : Reach::kEverything;
    // No pair is much likelier than the next, so the shares fall slowly.
    const double share = ShareOfRank(6 + rank++);
    if (const auto body = SolveBody(split, *production, std::move(cases), left->cost + right->cost,
                                    share, reach)) {
      split.Offer(guess.WithBody(*body, split));
    }
  }
}

}  // namespace

const Rule kZipRule{.fits = IsList, .apply = InvertZip, .share = 0.7};

}  // namespace levin::search
