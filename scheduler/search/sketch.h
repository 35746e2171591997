#pragma once

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "interpreter/inference.h"
#include "scheduler/search/enumerator.h"
#include "scheduler/search/goal.h"

namespace levin::search {

// A program with holes, and the search for what fills them.
class Sketch {
 public:
  // Where nothing settles a hole's type, `turn` picks one that the task has.
  Sketch(const Term& sketch, Type type, uint64_t turn);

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
  class Filler;

  // Returns the term with each hole of a function type turned into a lambda around a hole.
  Term Expand(const TypedTerm& typed, Type unsettled, std::vector<Type>& variables);
  Term ExpandHole(Type type, std::vector<Type>& variables);

  std::vector<Hole> holes_;
  Term term_;
};

}  // namespace levin::search
