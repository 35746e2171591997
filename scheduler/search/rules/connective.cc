// (or p q) and (and p q): a test that is right wherever it settles the matter leaves a smaller
// goal.
#include "scheduler/search/rules/cover.h"

namespace levin::search {
namespace {

// `settling` is the value of the first argument that decides the whole: true for `or`.
void InvertConnective(Split& split, std::string_view role, bool settling) {
  const Production* connective = split.Role(role);
  if (connective == nullptr) return;
  const Rows wanted =
      RowsWhere(split, [&](size_t row) { return split.output(row).AsBool() == settling; });
  const Rows others = split.goal().rows & ~wanted;
  const std::vector<Cover> covers = FindCovers(split, wanted, others);
  const Cover* widest = nullptr;
  const auto worth = [](const Cover& cover) {
    return (2 * std::popcount(cover.rows)) - cover.entry->cost;
  };
  for (const Cover& first : covers) {
    if (widest == nullptr || worth(first) > worth(*widest)) widest = &first;
    const Cover* second = FirstCovering(covers, wanted & ~first.rows, split.meter());
    if (second == nullptr ||
        connective->cost + first.entry->cost + second->entry->cost >= split.bound())
      continue;
    split.Offer(Compose(
        *connective, split.grammar(),
        {split.solver().ToSolution(*first.entry), split.solver().ToSolution(*second->entry)}));
  }
  if (widest == nullptr || std::popcount(widest->rows & wanted) < 3) return;
  Goal rest = split.goal();
  rest.rows &= ~(widest->rows & wanted);
  if (const auto second = split.Solve(rest, connective->cost + widest->entry->cost, 0.3, true)) {
    split.Offer(Compose(*connective, split.grammar(),
                        {split.solver().ToSolution(*widest->entry), *second}));
  }
}

void InvertConnectives(Split& split) {
  InvertConnective(split, "or", true);
  InvertConnective(split, "and", false);
}

}  // namespace

const Rule kConnectiveRule{.fits = IsBoolean, .apply = InvertConnectives, .share = 0.7};

}  // namespace levin::search
