#pragma once

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "interpreter/task.h"
#include "scheduler/search/enumerator.h"
#include "scheduler/search/goal.h"

namespace levin::search {

// A program with holes, and the search for what fills them.
class Sketch {
 public:
  // Where nothing settles a hole's type, `turn` picks one that the task has. Requires a sketch.
  Sketch(const Task& task, const Vocabulary& vocabulary, uint64_t turn);

  // Call these in this order, before any table is made.
  void AddTypes(Universe& universe) const;
  void AddSignatures(Grammar& grammar);

  // Builds the tables of the holes' contexts, inside `root`, until the steps run out.
  void Grow(Table& root, StepMeter& meter) const;

  // Tries the fillings in order of total cost, as TestAhead does. `found` gets the lambda's body.
  void Search(const Table& root, const Goal& goal, Slice slice, int bound, StepMeter& meter,
              absl::FunctionRef<int(const Solution&)> found) const;

 private:
  struct Hole {
    Type type;
    // The parameters of the sketch's inner lambdas around it.
    std::vector<Type> variables;
    int signature = Slot::kData;
  };
  // Tables hold no functions. So for each hole that has one in scope there are further forms of
  // the sketch, in which the hole starts by calling it.
  struct Form {
    Term term;
    std::vector<Hole> holes;
    // What the calls add.
    int cost = 0;
  };
  class Expander;
  class Filler;

  std::vector<Form> forms_;
};

}  // namespace levin::search
