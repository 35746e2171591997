#pragma once

#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "interpreter/hash.h"
#include "interpreter/vocabulary.h"
#include "scheduler/search/joint/group.h"
#include "scheduler/search/joint/tabulation.h"

namespace levin::search {

// What a group's search builds on: the solutions of its type, the functions that they call, and
// their parts, each with a weight for how likely it is to serve again.
class Stock {
 public:
  struct Item {
    FunctionPtr function;
    // Its code, with the mere patterns that it calls written out.
    Term code;
    double weight = 0;
  };

  // Also tabulates the heaviest items, as far as the steps go. `plain` must outlive it.
  Stock(const Group& group, const Vocabulary& plain, StepMeter& meter);

  // Heaviest first.
  std::span<const Item> items() const { return items_; }
  // The library's functions of the group's own type, heaviest first.
  std::span<const Item> solutions() const { return solutions_; }
  // By weight. They require that there is a solution.
  const Item& DrawItem(Random& random) const;
  const Item& DrawSolution(Random& random) const;

  // The plain vocabulary and some items, at prices that follow the solutions, above all a few that
  // are drawn, and that vary at random. So each share goes deep in another direction.
  Vocabulary DrawVocabulary(Random& random, int items) const;
  // For a search that may be better off without the library: the plain vocabulary half the time,
  // and otherwise one with a few items.
  Vocabulary DrawLeanVocabulary(Random& random) const;
  // Makes the tabulated items, and those of `vocabulary`, quick to call on the meter's machine.
  void Lend(const Vocabulary& vocabulary, StepMeter& meter) const;

  // `program` with the parts written out, since they are not in the library.
  Term WithoutParts(const Term& program) const;

 private:
  bool TakesWhatIsAtHand(const Function& function) const;
  Term Unpatterned(const Function& function) const;
  void WeighSolutions(const Group& group, StepMeter& meter);
  void AddParts(StepMeter& meter);
  void AddPart(const FunctionPtr& function, double weight);
  void AddWeight(const FunctionPtr& function, double weight);
  void Tabulate(const FunctionPtr& function, double weight, double steps_per_weight,
                StepMeter& meter);
  void TabulateAndMerge(StepMeter& meter);
  void Sort();
  double WeightOf(const Function& function) const;
  double Trust() const;
  void FitPrices(Vocabulary& vocabulary) const;

  const Vocabulary& plain_;
  const Type type_;
  const bool uses_weights_;
  std::vector<Item> items_;
  std::vector<Item> solutions_;
  // The running totals of their weights.
  std::vector<double> item_totals_;
  std::vector<double> solution_totals_;
  // These three are by Function::id().
  absl::flat_hash_map<uint64_t, size_t> places_;
  absl::flat_hash_set<uint64_t> in_library_;
  absl::flat_hash_set<uint64_t> parts_;
  // The weight of the solutions that use each symbol.
  absl::flat_hash_map<uint64_t, double> uses_;
  Tabulation tabulation_;
};

}  // namespace levin::search
