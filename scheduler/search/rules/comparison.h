// Tests that compare a number with a constant, for the rules that work out such constants.
#pragma once

#include <optional>

#include "scheduler/search/rules/rule.h"

namespace levin::search {

// The least and greatest of some numbers.
struct Interval {
  void Add(int64_t number) {
    low = std::min(low, number);
    high = std::max(high, number);
  }
  bool empty() const { return low > high; }

  int64_t low = INT64_MAX;
  int64_t high = INT64_MIN;
};

// (< key k) or (< k key), with the roundest k that makes it true where `key` is in `yes` and false
// where it is in `no`. Nothing if they overlap, if one is empty, or if the grammar cannot say it.
std::optional<Solution> Separate(const Solution& key, Interval yes, Interval no,
                                 const Grammar& grammar);

// (= key number), if the grammar can say it.
std::optional<Solution> Equate(const Solution& key, int64_t number, const Grammar& grammar);

}  // namespace levin::search
