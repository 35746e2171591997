#pragma once

#include <optional>
#include <span>

#include "absl/container/flat_hash_map.h"
#include "scheduler/search/goal.h"
#include "scheduler/search/rule.h"

namespace levin::search {

inline constexpr uint64_t kStepsToCompileNode = 20;

// Solves goals in one table's context: by looking them up, by splitting them with inverse rules,
// and by testing ahead. It spends whatever steps its meter has.
class Solver {
 public:
  Solver(const Table& table, StepMeter& meter) : table_(table), meter_(meter) {}

  // The cheapest solution found that costs less than `bound`. `except` is a rule not to start with.
  std::optional<Solution> Solve(const Goal& goal, int bound, const Rule* except = nullptr);
  // The same by one rule.
  std::optional<Solution> Apply(const Rule& rule, const Goal& goal, int bound);

  // Builds `table` until it holds a term for `goal`, reaches `bound`, or the steps run out.
  static void Grow(Table& table, const Goal& goal, int bound, StepMeter& meter);

  // The cheapest stored term with those values on `rows`, or null.
  const Entry* Find(TypeId type, const Value* values, Rows rows);

  // Visits the stored terms of a type that cost less than `bound`, cheapest first, charging `steps`
  // for each. `visit` returns false to stop.
  template <typename Visit>
  void Scan(TypeId type, int bound, uint64_t steps, const Visit& visit) {
    if (type == kNoType) return;
    for (int cost = 1; cost <= std::min(table_.top(type), bound - 1); ++cost) {
      for (const Entry* entry : table_.Level(type, cost)) {
        if (!meter_.Charge(steps) || !visit(*entry)) return;
      }
    }
  }

  Solution ToSolution(const Entry& entry) const {
    return {ToTerm(entry, table_.variable_count(), table_.grammar()), entry.cost};
  }
  // Whether `term` meets the goal under the plain evaluator.
  bool Confirm(const Term& term, const Goal& goal);

  const Table& table() const { return table_; }
  StepMeter& meter() { return meter_; }

 private:
  using Index = absl::flat_hash_map<uint64_t, const Entry*>;

  const Table& table_;
  StepMeter& meter_;
  // The index of a type on some of the rows that was asked for last.
  Index index_;
  std::pair<TypeId, Rows> indexed_{kNoType, 0};
  // The most steps with which each goal has been taken up.
  absl::flat_hash_map<uint64_t, uint64_t> failed_;
};

// The rules that can serve a goal of that type, but for those that are switched off.
// `whole` is the task, if the goal is all of it.
std::vector<const Rule*> RulesFor(TypeId type, const Grammar& grammar, RuleSet without,
                                  const Task* whole = nullptr);

// Runs a term that has the variables of a context free.
class OpenTerm {
 public:
  OpenTerm(const Term& term, uint32_t variables) : code_(Term::Lambda(variables, term)) {}

  bool Gives(Value output, const Value* frame, StepMeter& meter) const;
  // Puts `code` in the term's one hole.
  void Fill(const Code& code) { code_.Fill(0, &code); }

 private:
  CompiledTerm code_;
};

}  // namespace levin::search
