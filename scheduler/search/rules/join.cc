// (join sep parts): a constant that occurs in most outputs cuts them into parts.
#include <algorithm>

#include "scheduler/search/rules/rule.h"

namespace levin::search {
namespace {

Value CutAt(Split& split, Value separator, Value text) {
  std::vector<Value> parts;
  for (size_t start = 0;;) {
    const Value rest = text.From(start);
    const size_t length = PlaceOf(separator, rest, split.meter());
    parts.push_back(rest.Slice(0, length));
    if (length == rest.size())
      return split.Sequence(std::span(parts).first(std::min(parts.size(), kMaxLength)));
    start += length + separator.size();
  }
}

void InvertJoin(Split& split) {
  const Production* join = split.Role("join");
  if (join == nullptr) return;
  std::vector<const Production*> separators;
  for (const Production* constant : split.grammar().productions(split.goal().type)) {
    if (constant->spelling && !constant->value.value().empty()) separators.push_back(constant);
  }
  // ", " is a likelier cut than "," where both are there.
  std::ranges::stable_sort(separators, std::greater(),
                           [](const Production* p) { return p->value.value().size(); });
  size_t rank = 0;
  for (const Production* separator : separators) {
    size_t cut = 0;
    const Goal parts = split.Subgoal(join->RoleSlot(1).type, [&](size_t row) {
      const Value pieces = CutAt(split, separator->value.value(), split.output(row));
      cut += pieces.size() > 1 ? 1 : 0;
      return pieces;
    });
    if (2 * cut < split.row_count()) continue;
    if (const auto found = split.Solve(parts, join->cost + separator->cost, ShareOfRank(rank++))) {
      split.Offer(
          Compose(*join, split.grammar(), {{*separator->spelling, separator->cost}, *found}));
    }
  }
}

}  // namespace

const Rule kJoinRule{.fits = IsList, .apply = InvertJoin, .share = 1};

}  // namespace levin::search
