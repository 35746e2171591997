#include "scheduler/search/rules/comparison.h"

#include <algorithm>

namespace levin::search {
namespace {

std::optional<Solution> CompareWith(std::string_view role, const Solution& key, int64_t number,
                                    bool number_first, const Grammar& grammar) {
  const TypeId integer = grammar.universe().Find(Type::Int());
  const auto instances = grammar.WithRole(role, grammar.universe().Find(Type::Bool()));
  const auto compare =
      std::ranges::find(instances, integer, [](const Production* p) { return p->slots[0].type; });
  const auto constant = Literal(Value::Small(number), integer, grammar);
  if (compare == instances.end() || !constant) return std::nullopt;
  return Compose(**compare, grammar,
                 {number_first ? *constant : key, number_first ? key : *constant});
}

}  // namespace

std::optional<Solution> Separate(const Solution& key, Interval yes, Interval no,
                                 const Grammar& grammar) {
  if (yes.empty() || no.empty()) return std::nullopt;
  if (yes.high < no.low)
    return CompareWith("<", key, Roundest(yes.high + 1, no.low), false, grammar);
  if (no.high < yes.low)
    return CompareWith("<", key, Roundest(no.high, yes.low - 1), true, grammar);
  return std::nullopt;
}

std::optional<Solution> Equate(const Solution& key, int64_t number, const Grammar& grammar) {
  return CompareWith("=", key, number, false, grammar);
}

}  // namespace levin::search
