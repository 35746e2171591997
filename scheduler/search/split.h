#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "absl/container/inlined_vector.h"
#include "scheduler/search/rule.h"
#include "scheduler/search/scratch.h"
#include "scheduler/search/solver.h"

namespace levin::search {

// A rule's view of one goal. A rule only proposes: what it offers is checked, so a wrong guess
// costs nothing but time.
class Split {
 public:
  Split(Solver& solver, const Rule& rule, const Goal& goal, int bound);

  const Rule& rule() const { return rule_; }
  const Goal& goal() const { return goal_; }
  // Requires a rule that serves only whole tasks.
  const Task& task() const { return *table().context().task; }
  // The numbers of the goal's rows.
  std::span<const size_t> rows() const { return rows_; }
  size_t row_count() const { return rows_.size(); }
  Value output(size_t row) const { return goal_.outputs[row]; }
  Solver& solver() { return solver_; }
  StepMeter& meter() { return solver_.meter(); }
  const Table& table() const { return solver_.table(); }
  const Grammar& grammar() const { return table().grammar(); }
  const Universe& universe() const { return grammar().universe(); }
  // The cheapest function with that role that gives the goal's type, or null.
  const Production* Role(std::string_view role) const {
    return grammar().FindRole(role, goal_.type);
  }

  template <typename Test>
  bool EveryRow(const Test& test) const {
    return AllRows(goal_.rows, test);
  }
  template <typename Test>
  Rows RowsWhere(const Test& test) const {
    Rows rows = 0;
    for (const size_t row : rows_) rows |= Rows{test(row) ? 1U : 0U} << row;
    return rows;
  }
  bool NeverFails(const Entry& entry) const {
    return EveryRow([&](size_t row) { return !entry.values[row].failed(); });
  }

  // The goal on some of its rows.
  Goal Within(Rows rows) const { return {goal_.type, goal_.outputs, goal_.rows & rows}; }
  // A goal on the same rows, with output(row) on each.
  template <typename Output>
  Goal Subgoal(TypeId type, const Output& output) {
    Goal goal{.type = type, .outputs = goal_.outputs, .rows = goal_.rows};
    for (const size_t row : rows_) goal.outputs[row] = output(row);
    return goal;
  }
  // Values that live as long as this Split.
  Value Sequence(std::span<const Value> items);
  Value Keep(Value value) { return storage_.Keep(value, meter().machine()); }

  // Only solutions that cost less than this are of use.
  int bound() const { return bound_; }
  // Solves a part of the goal with a `fraction` of the steps left, given that the other parts cost
  // `spent`. Unless `again`, this rule is not the first to be applied to it.
  std::optional<Solution> Solve(const Goal& part, int spent, double fraction, bool again = false);
  Solution Of(const Entry& entry) const { return solver_.ToSolution(entry); }
  // As Compose, or nothing if the function or an argument is missing.
  std::optional<Solution> Call(const Production* production,
                               std::initializer_list<std::optional<Solution>> arguments) const;
  // Keeps `solution` if it is the cheapest so far and really meets the goal.
  void Offer(const std::optional<Solution>& solution);
  // Keeps a program for the whole task if it is the cheapest so far and the grammar has all that it
  // calls. Only the judge checks it.
  void OfferProgram(const Term& program);
  const std::optional<Solution>& best() const { return best_; }

 private:
  Solver& solver_;
  const Rule& rule_;
  const Goal& goal_;
  absl::InlinedVector<size_t, kMaxRows> rows_;
  int bound_;
  std::optional<Solution> best_;
  Scratch storage_{solver_.meter()};
};

// The call of `production` on `arguments`, which are in the order of its role's built-in. For a
// lambda, give the body.
Solution Compose(const Production& production, const Grammar& grammar,
                 std::span<const Solution> arguments);

// A constant with this value: one that the grammar offers or, if it allows any, a literal.
std::optional<Solution> Literal(Value value, TypeId type, const Grammar& grammar);
// That constant, for a goal that has one output on two or more rows, if it costs less than `bound`.
std::optional<Solution> LiteralFor(const Goal& goal, int bound, const Grammar& grammar,
                                   StepMeter& meter);

// Where `part` first occurs in the sequence `whole`; its size if nowhere. A part of several items
// may also go unfound once the steps have run out.
size_t PlaceOf(Value part, Value whole, StepMeter& meter);

// The fraction of the steps left for the guess of this rank, from 0, among many of falling promise.
inline double FractionOfRank(size_t rank) { return 1.0 / static_cast<double>(rank + 2); }

}  // namespace levin::search
