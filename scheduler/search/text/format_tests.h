// The inverse of `matches?`: the tests on the look of a text that tell a goal's rows apart.
#pragma once

#include <vector>

#include "scheduler/search/text/sheet.h"

namespace levin::search {

struct FormatTest {
  const Recipe* recipe;
  // Where it is true.
  Rows rows;
};

// The cheapest test for each way of parting the rows, cheapest first.
std::vector<FormatTest> ListFormatTests(Sheet& sheet);

// The rows whose inputs share a pattern, the most first.
std::vector<Rows> ClusterByFormat(Sheet& sheet);

}  // namespace levin::search
