// Outputs of one length that start or end with a run of one item, as "007" does: what is left
// without the run is a smaller goal, and is cut to length with the run beside it.
#include <tuple>

#include "scheduler/search/rules/rule.h"

namespace levin::search {
namespace {

void InvertPaddingAt(Split& split, bool at_start) {
  const Production* cut = split.Role(at_start ? "take-last" : "take");
  const Production* append = split.Role("append");
  const size_t width = split.output(std::countr_zero(split.goal().rows)).size();
  if (cut == nullptr || append == nullptr || width < 2 ||
      !split.EveryRow([&](size_t row) { return split.output(row).size() == width; }))
    return;

  // The length of a row's run of `filler`, which leaves at least one item.
  const auto run_of = [&](Value filler, size_t row) {
    size_t run = 0;
    while (run + 1 < width && Equal(split.output(row)[at_start ? run : width - 1 - run], filler))
      ++run;
    split.meter().Charge(1 + run);
    return run;
  };
  // The filler is the item at that end of the most rows. It must be there twice, in unequal runs.
  Value filler;
  size_t most_rows = 0;
  bool is_ragged = false;
  split.EveryRow([&](size_t row) {
    const Value item = split.output(row)[at_start ? 0 : width - 1];
    size_t rows = 0;
    bool differs = false;
    split.EveryRow([&](size_t other) {
      rows += run_of(item, other) > 0 ? 1 : 0;
      differs = differs || run_of(item, other) != run_of(item, row);
      return true;
    });
    if (rows > most_rows) std::tie(filler, most_rows, is_ragged) = std::tuple(item, rows, differs);
    return true;
  });
  if (most_rows < 2 || !is_ragged) return;

  const Grammar& grammar = split.grammar();
  const auto run =
      Literal(split.Sequence(std::vector(width - 1, filler)), split.goal().type, grammar);
  const auto length =
      Literal(Value::Small(static_cast<int64_t>(width)), cut->RoleSlot(0).type, grammar);
  if (!run || !length) return;
  const Goal bare = split.Subgoal(split.goal().type, [&](size_t row) {
    const size_t filled = run_of(filler, row);
    return split.output(row).Slice(at_start ? filled : 0, width - filled);
  });
  const auto rest = split.Solve(bare, cut->cost + append->cost + run->cost + length->cost, 0.6);
  if (!rest) return;
  const Solution whole = at_start ? Compose(*append, grammar, {*run, *rest})
                                  : Compose(*append, grammar, {*rest, *run});
  split.Offer(Compose(*cut, grammar, {*length, whole}));
}

void InvertPadding(Split& split) {
  for (const bool at_start : {true, false}) InvertPaddingAt(split, at_start);
}

}  // namespace

const Rule kPaddingRule{.fits = IsList, .apply = InvertPadding, .share = 0.5};

}  // namespace levin::search
