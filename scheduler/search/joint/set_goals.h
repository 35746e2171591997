// An increasing sequence may list the numbers that pass some test. The inverse of `nth-where` says
// which numbers must pass it and which must not, and each term is tried on all such goals at once.
#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "scheduler/search/joint/harvest.h"
#include "scheduler/search/joint/sequence_goals.h"

namespace levin::search {

// One share's search for such tests. A test says that a term has some value, and two may combine.
class SetSearch {
 public:
  using Run = absl::FunctionRef<Value(const Value* number)>;

  // `sequences` must outlive it. A term that shows no promise is given up after `patience` steps.
  SetSearch(const Sequences& sequences, uint64_t patience, Harvest& harvest);

  // `run` gives the term's value at a number, in about `steps` for a small one, and `spell` the
  // term with that as its one variable. `type` is that of integers or of booleans.
  void Try(Type type, int64_t steps, Run run, absl::FunctionRef<Term()> spell);

 private:
  static constexpr size_t kMostNumbers = 256;
  using Numbers = std::bitset<kMostNumbers>;

  // A test that holds for all of `alike`, and for all of `unlike` but `excluded`.
  struct Test {
    Term term;
    Value value;
    Type type;
    Numbers excluded;
  };
  struct Goal {
    uint32_t member;
    // Whether `alike` are the terms, and `unlike` the numbers in between, or the other way round.
    bool lists_alike;
    // Numbers that the terms leave out by being this far apart are in neither.
    int64_t spacing;
    std::vector<int64_t> alike;
    std::vector<int64_t> unlike;
    // Those that tell only some of the numbers apart.
    std::vector<Test> partial = {};
  };

  void AddGoals(uint32_t member);
  Value At(int64_t number);
  bool DividesAnew();
  // Nothing unless the term has one value on all that are alike.
  Numbers Excluded(const Goal& goal);
  void Consider(Goal& goal, Test test);
  void Offer(const Goal& goal, std::initializer_list<const Test*> tests);

  const Sequences& sequences_;
  uint64_t patience_;
  Harvest& harvest_;
  std::vector<Goal> goals_;
  // The term that is being tried.
  const Run* run_ = nullptr;
  int64_t steps_ = 0;
  uint64_t looks_ = 0;
  // Its values so far, each with the number of the Try that it is from.
  std::vector<std::pair<uint64_t, Value>> values_;
  uint64_t tries_ = 0;
};

// Tries the stock's heaviest loops as tests, on numbers far past those that are tabulated.
void TryStockAsTests(const Stock& stock, const Sequences& sequences, Harvest& harvest);

}  // namespace levin::search
