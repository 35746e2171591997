// Inverse rules turn a goal into smaller goals, so that the costs of finding the parts add instead
// of multiplying. A rule finds its functions by role, so it serves any that behaves like the
// built-in.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "scheduler/search/solver.h"

namespace levin::search {

class Split;

struct Rule {
  // Whether the rule can serve goals of this type.
  bool (*fits)(Type type);
  void (*apply)(Split& split);
  // Its part of the steps that rules have; 1 for the most fruitful.
  double share;
};

// Each is in the file of its name, but for peeling, which is in fold.cc.
extern const Rule kArithmeticRule, kBandsRule, kCasesRule, kChunksRule, kConcatenationRule,
    kConnectiveRule, kCutRule, kExpansionRule, kFieldsRule, kFilterRule, kFoldRule, kItemRule,
    kJoinRule, kMapRule, kNarrowingRule, kNumeralsRule, kPaddingRule, kParseRule, kPeelingRule,
    kRepetitionRule, kReverseRule, kScanRule, kShowRule, kSieveRule, kSummaryRule, kThresholdRule,
    kZipRule;

std::span<const Rule* const> Rules();

inline bool AnyType(Type /*type*/) { return true; }
inline bool IsInteger(Type type) { return type == Type::Int(); }
inline bool IsBoolean(Type type) { return type == Type::Bool(); }
inline bool IsList(Type type) { return type.is_list(); }

// A rule's view of one goal. A rule only proposes: what it offers is checked, so a wrong guess
// costs nothing but time.
class Split {
 public:
  Split(Solver& solver, const Rule& rule, const Goal& goal, int bound)
      : solver_(solver), rule_(rule), goal_(goal), bound_(bound) {}

  const Goal& goal() const { return goal_; }
  Value output(size_t row) const { return goal_.outputs[row]; }
  size_t row_count() const { return std::popcount(goal_.rows); }
  Solver& solver() { return solver_; }
  StepMeter& meter() { return solver_.meter(); }
  const Grammar& grammar() const { return solver_.table().grammar(); }
  const Universe& universe() const { return grammar().universe(); }
  // The cheapest function with that role that gives the goal's type, or null.
  const Production* Role(std::string_view role) const {
    return grammar().FindRole(role, goal_.type);
  }

  template <typename Test>
  bool EveryRow(const Test& test) const {
    return AllRows(goal_.rows, test);
  }
  // A goal on the same rows, with output(row) on each. The values live as long as this Split.
  template <typename Output>
  Goal Subgoal(TypeId type, const Output& output) {
    Goal goal{.type = type, .outputs = goal_.outputs, .rows = goal_.rows};
    EveryRow([&](size_t row) {
      goal.outputs[row] = output(row);
      return true;
    });
    return goal;
  }
  Value Sequence(std::span<const Value> items);

  // Only solutions that cost less than this are of use.
  int bound() const { return bound_; }
  // Solves a part of the goal with a `share` of the steps left, given that the other parts cost
  // `spent`. Unless `again`, this rule is not the first to be applied to it.
  std::optional<Solution> Solve(const Goal& part, int spent, double share, bool again = false);
  // Keeps `solution` if it is the cheapest so far and really meets the goal.
  void Offer(const Solution& solution);
  const std::optional<Solution>& best() const { return best_; }

 private:
  Solver& solver_;
  const Rule& rule_;
  const Goal& goal_;
  int bound_;
  std::optional<Solution> best_;
  Storage storage_;
};

// The call of `production` on `arguments`, which are in the order of its role's built-in. For a
// lambda, give the body.
Solution Compose(const Production& production, const Grammar& grammar,
                 std::span<const Solution> arguments);
inline Solution Compose(const Production& production, const Grammar& grammar,
                        std::initializer_list<Solution> arguments) {
  return Compose(production, grammar, std::span(arguments));
}

// A constant with this value: one that the grammar offers or, if it allows any, a literal.
std::optional<Solution> Literal(Value value, TypeId type, const Grammar& grammar);
// That constant, for a goal that has one output on two or more rows, if it costs less than `bound`.
std::optional<Solution> LiteralFor(const Goal& goal, int bound, const Grammar& grammar,
                                   StepMeter& meter);

// The number from `low` to `high` that ends in the most zeros, or else in a 5.
int64_t Roundest(int64_t low, int64_t high);

// Where `part` first occurs in the sequence `whole`; its size if nowhere. A part of several items
// may also go unfound once the steps have run out.
size_t PlaceOf(Value part, Value whole, StepMeter& meter);

// The share of the steps left for the guess of this rank, from 0, among many of falling promise.
inline double ShareOfRank(size_t rank) { return 1.0 / static_cast<double>(rank + 2); }

}  // namespace levin::search
