#pragma once

#include <vector>

#include "scheduler/search/table.h"

namespace levin::search {

// What a term must give on some rows of a table.
struct Goal {
  TypeId type;
  // One for each row of the table. Those outside `rows` mean nothing.
  std::vector<Value> outputs;
  // At least one.
  Rows rows;
};

// A term in a table's context, with what the search charges for it.
struct Solution {
  Term term;
  int cost;
};

}  // namespace levin::search
