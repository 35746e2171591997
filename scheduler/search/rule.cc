#include "scheduler/search/rule.h"

#include <algorithm>

namespace levin {

RuleSet RuleNamed(std::string_view name) {
  const std::span<const search::Rule> rules = search::Rules();
  const auto found = std::ranges::find(rules, name, &search::Rule::name);
  return found == rules.end() ? 0 : RuleSet{1} << (found - rules.begin());
}

void AddCounts(const RuleCounts& counts, RuleCounts& totals) {
  totals.resize(search::Rules().size());
  for (size_t i = 0; i < counts.size(); ++i) {
    totals[i].steps += counts[i].steps;
    totals[i].goals_met += counts[i].goals_met;
  }
}

}  // namespace levin
