// Inverse rules turn a goal into smaller goals, so that the costs of finding the parts add instead
// of multiplying. A rule finds its functions by role, so it serves any that behaves like the
// built-in.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "interpreter/task.h"

namespace levin {
namespace search {

class Split;

struct Rule {
  std::string_view name;
  // The role of a function that must give the goal's type, if the rule needs one.
  std::string_view role;
  // Whether the rule can serve goals of this type.
  bool (*fits)(Type type);
  void (*apply)(Split& split);
  // Its claim on the steps, against that of the other rules that fit.
  double weight;
  // For a rule that reads all of a task's examples, and so serves only whole tasks: which ones.
  bool (*suits)(const Task& task) = nullptr;
  // If set, the rule is only for problems that have a type that passes this.
  bool (*needs)(Type type) = nullptr;
};

// In the order in which they are tried. The table is in rules/rules.cc.
std::span<const Rule> Rules();

}  // namespace search

// A bit for each of Rules().
using RuleSet = uint64_t;
inline constexpr RuleSet kAllRules = ~RuleSet{0};

// The rule of that name, or the empty set.
RuleSet RuleNamed(std::string_view name);

// What one rule has done, on whole problems and on their parts.
struct RuleCount {
  // Without those of the rules that it called on.
  uint64_t steps = 0;
  uint64_t goals_met = 0;
};

// One for each of Rules(), or empty.
using RuleCounts = std::vector<RuleCount>;
void AddCounts(const RuleCounts& counts, RuleCounts& totals);

}  // namespace levin
