#pragma once

#include <span>
#include <vector>

#include "scheduler/search/split.h"

namespace levin::search {

// The cheap functions of a loop's state: those that give the next one, and the tests. They may use
// the goal's variables too, but have no lambdas and pass through no other types, which leaves a
// table the steps to go deep.
class StateFunctions {
 public:
  // Takes that `fraction` of the steps that are left.
  StateFunctions(Split& split, TypeId state, double fraction);
  StateFunctions(const StateFunctions&) = delete;
  StateFunctions& operator=(const StateFunctions&) = delete;
  ~StateFunctions() { meter_.Free(table_.bytes()); }

  // Cheapest first.
  std::span<const Entry* const> steps() const { return steps_; }
  std::span<const Entry* const> tests() const { return tests_; }
  // As the body of a lambda of the state.
  Solution Of(const Entry* function) { return Solver(table_, meter_).ToSolution(*function); }
  Solution State() { return Of(&table_.Variable(table_.variable_count() - 1)); }

  // The value stays in the machine until the caller releases it.
  Value Run(const Entry* function, size_t row, Value state);
  bool Gives(bool truth, const Entry* test, size_t row, Value state);

 private:
  std::vector<const Entry*> UsingTheState(TypeId type) const;

  Split& split_;
  StepMeter& meter_;
  Grammar grammar_;
  Table table_;
  std::vector<const Entry*> steps_;
  std::vector<const Entry*> tests_;
  std::vector<Value> frame_;
};

}  // namespace levin::search
