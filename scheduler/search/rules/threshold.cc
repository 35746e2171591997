// (< a k), (< k a) and (= a k): a stored number that sets the true rows apart gives the constant.
#include "scheduler/search/rules/comparison.h"

namespace levin::search {
namespace {

void InvertThreshold(Split& split) {
  const TypeId integer = split.universe().Find(Type::Int());
  split.solver().Scan(integer, split.bound(), 3, [&](const Entry& entry) {
    Interval yes;
    Interval no;
    const bool may_separate = split.EveryRow([&](size_t row) {
      if (!entry.values[row].is_small()) return false;
      (split.output(row).AsBool() ? yes : no).Add(entry.values[row].AsInt());
      return yes.high < no.low || no.high < yes.low || yes.low == yes.high;
    });
    if (!may_separate || yes.empty() || no.empty()) return true;
    const Solution key = split.solver().ToSolution(entry);
    if (const auto test = Separate(key, yes, no, split.grammar())) split.Offer(*test);
    const bool stands_alone = yes.low == yes.high && split.EveryRow([&](size_t row) {
      return split.output(row).AsBool() == (entry.values[row].AsInt() == yes.low);
    });
    if (const auto test = stands_alone ? Equate(key, yes.low, split.grammar()) : std::nullopt)
      split.Offer(*test);
    return entry.cost < split.bound();
  });
}

}  // namespace

const Rule kThresholdRule{.fits = IsBoolean, .apply = InvertThreshold, .share = 0.5};

}  // namespace levin::search
