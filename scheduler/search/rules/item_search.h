// The search for a lambda on a list's items, where the examples do not give its result on each, but
// only something that follows from all of a row's, such as their sum.
#pragma once

#include <functional>
#include <span>

#include "scheduler/search/rules/body.h"

namespace levin::search {

// One way in which a goal could follow from a lambda's results.
struct Summary {
  // It takes the lambda and the list.
  const Production* production;
  // The cost of what is wrapped around that call.
  int spent;
  // Whether `results`, one for each item of `list`, lead to `output`.
  bool (*explains)(Value list, std::span<const Value> results, Value output);
  // Hears of each call whose lambda explains the rows, and of that lambda's results, row by row.
  // Rows with empty lists are left out of both, and so are those past a few hundred items in all.
  std::function<void(const Solution& call, std::span<const Case> results)> found;
};

// Tries lambdas on the items of `source`, cheapest first, with the steps that are left. The
// productions must all take the type of `source`.
void SearchItems(Split& split, const Entry& source, std::span<const Summary> summaries);

}  // namespace levin::search
