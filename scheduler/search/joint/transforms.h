// A sequence may be made by adding up the terms of a simpler one. Where each term brings in one new
// addend, the sum can be undone, and the simpler sequence is a goal of its own.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "scheduler/search/joint/stock.h"
#include "scheduler/search/sequence.h"

namespace levin::search {

// What a sequence may be made of.
struct Source {
  Sequence sequence;
  // The program for the whole, given one for `sequence`.
  std::function<Term(const Term&)> rebuild;
};

// A learned function that lists a number and some below it.
struct Places {
  FunctionPtr function;
  // What it gives on 1, 2 and so on, without the number itself.
  std::vector<std::vector<int64_t>> below;
};

class Transforms {
 public:
  // Takes the stock's heaviest lists of places.
  Transforms(const Stock& stock, StepMeter& meter);

  // The sources that are simpler than `sequence`, or simple anyway. Each undoes some of these, in
  // this order: a sum of all the earlier terms with the source as weights, a sum of the source over
  // a list of places, and a product with the place.
  std::vector<Source> SourcesOf(Sequence sequence, StepMeter& meter) const;

 private:
  std::vector<Places> places_;
};

}  // namespace levin::search
