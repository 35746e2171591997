// (< a k), (< k a) and (= a k): a stored number that sets the true rows apart gives the constant.
#include <algorithm>

#include "scheduler/search/rules/rule.h"

namespace levin::search {
namespace {

struct Interval {
  int64_t low = INT64_MAX;
  int64_t high = INT64_MIN;
};

void OfferComparison(Split& split, const Production& compare, const Entry& entry, int64_t number,
                     bool constant_first) {
  const auto constant = Literal(Value::Small(number), compare.slots[0].type, split.grammar());
  if (!constant || compare.cost + constant->cost + entry.cost >= split.bound()) return;
  const Solution term = split.solver().ToSolution(entry);
  split.Offer(Compose(compare, split.grammar(),
                      {constant_first ? *constant : term, constant_first ? term : *constant}));
}

void InvertThreshold(Split& split) {
  const TypeId integer = split.universe().Find(Type::Int());
  const auto comparison = [&](std::string_view role) -> const Production* {
    const auto found = split.grammar().WithRole(role, split.goal().type);
    const auto on_integers =
        std::ranges::find(found, integer, [](const Production* p) { return p->slots[0].type; });
    return on_integers == found.end() ? nullptr : *on_integers;
  };
  const Production* less = comparison("<");
  const Production* equal = comparison("=");
  split.solver().Scan(integer, split.bound(), 3, [&](const Entry& entry) {
    Interval yes;
    Interval no;
    const bool may_separate = split.EveryRow([&](size_t row) {
      if (!entry.values[row].is_small()) return false;
      Interval& side = split.output(row).AsBool() ? yes : no;
      side = {std::min(side.low, entry.values[row].AsInt()),
              std::max(side.high, entry.values[row].AsInt())};
      return yes.high < no.low || no.high < yes.low || yes.low == yes.high;
    });
    if (!may_separate || yes.low > yes.high || no.low > no.high) return true;
    const auto offer = [&](const Production* compare, int64_t number, bool constant_first) {
      if (compare != nullptr) OfferComparison(split, *compare, entry, number, constant_first);
    };
    if (yes.high < no.low) offer(less, Roundest(yes.high + 1, no.low), false);
    if (no.high < yes.low) offer(less, Roundest(no.high, yes.low - 1), true);
    const bool stands_alone = yes.low == yes.high && split.EveryRow([&](size_t row) {
      return split.output(row).AsBool() == (entry.values[row].AsInt() == yes.low);
    });
    if (stands_alone) offer(equal, yes.low, false);
    return entry.cost < split.bound();
  });
}

}  // namespace

const Rule kThresholdRule{.fits = IsBoolean, .apply = InvertThreshold, .share = 0.5};

}  // namespace levin::search
