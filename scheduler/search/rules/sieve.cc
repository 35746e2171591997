// A filter whose test needs more than the item: its place, its neighbour or its counterpart in
// another list. Any list that has the output as a subsequence, beside any other, gives cases for p:
//
//   (concat (zip-with (lambda (x y) (if (p x y) (list x) nil)) xs ys))
#include <algorithm>

#include "scheduler/search/rules/body.h"
#include "scheduler/search/rules/subsequence.h"
#include "scheduler/search/rules/zip_guess.h"

namespace levin::search {
namespace {

// The items, which are on the left, that have a counterpart.
Value Paired(const ZipGuess& guess, size_t row) {
  const Value items = guess.left->values[row];
  return items.Slice(0, std::min(items.size(), guess.right->values[row].size()));
}

std::vector<ZipGuess> GuessSieves(Split& split, TypeId pieces) {
  constexpr size_t kSourcesSeen = 3;
  constexpr size_t kGuidesSeen = 24;
  std::vector<ZipGuess> guesses;
  const auto sources = FindSources(split, split.goal().type, kSourcesSeen, HasSubsequence);
  for (const Production* zip : split.grammar().WithRole("zip-with", pieces)) {
    if (zip->RoleSlot(1).type != split.goal().type) continue;
    for (const Entry* items : sources) {
      size_t seen = 0;
      const StepMeter::Allowance allowance(split.meter(), 0.05);
      split.solver().Scan(zip->RoleSlot(2).type, split.bound(), 4, [&](const Entry& guide) {
        const ZipGuess guess{zip, items, &guide};
        const bool lines_up = &guide != items && split.EveryRow([&](size_t row) {
          return !guide.values[row].failed() &&
                 split.meter().Charge(1 + (items->values[row].size() / 2)) &&
                 HasSubsequence(Paired(guess, row), split.output(row));
        });
        if (lines_up) guesses.push_back(guess);
        return !lines_up || ++seen < kGuidesSeen;
      });
    }
  }
  std::ranges::stable_sort(guesses, {}, &ZipGuess::cost);
  return guesses;
}

std::vector<Case> CasesOf(Split& split, const ZipGuess& guess) {
  std::vector<Case> cases;
  split.EveryRow([&](size_t row) {
    const Value items = Paired(guess, row);
    const std::vector<std::optional<bool>> kept = WhichAreKept(items, split.output(row));
    for (size_t i = 0; i < items.size(); ++i) {
      if (kept[i])
        cases.push_back({row, {items[i], guess.right->values[row][i]}, Value::Bool(*kept[i])});
    }
    return split.meter().Charge(2 * items.size());
  });
  return cases;
}

void InvertSieve(Split& split) {
  const Production* concat = split.Role("concat");
  const Production* choose = split.Role("if");
  const Production* list = split.Role("list");
  const Production* nil = split.Role("nil");
  if (concat == nullptr || choose == nullptr || list == nullptr || nil == nullptr) return;
  const Grammar& grammar = split.grammar();
  const Solution kept = Compose(*list, grammar, {{Term::Variable(1), grammar.variable_cost()}});
  const Solution dropped = Compose(*nil, grammar, {});
  const int frame = concat->cost + choose->cost + kept.cost + dropped.cost;
  if (frame >= split.bound()) return;

  size_t rank = 0;
  for (const ZipGuess& guess : GuessSieves(split, concat->RoleSlot(0).type)) {
    if (split.meter().exhausted()) return;
    const auto test =
        SolveCases(split, grammar.signature(guess.production->RoleSlot(0).signature).parameters,
                   choose->RoleSlot(0).type, CasesOf(split, guess), frame + guess.cost(),
                   ShareOfRank(6 + rank++));
    if (!test) continue;
    const Solution pieces =
        guess.WithBody(Compose(*choose, grammar, {*test, kept, dropped}), split);
    split.Offer(Compose(*concat, grammar, {pieces}));
  }
}

}  // namespace

const Rule kSieveRule{.fits = IsList, .apply = InvertSieve, .share = 0.5};

}  // namespace levin::search
