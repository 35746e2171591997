// Tests that compare a number with a constant, for the rules that work out such constants.
#pragma once

#include <optional>

#include "scheduler/search/split.h"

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

// The number from `low` to `high` that ends in the most zeros, or else in a 5.
int64_t Roundest(int64_t low, int64_t high);

// (< key k) or (< k key), with the roundest k that makes it true where `key` is in `yes` and false
// where it is in `no`. Nothing if they overlap, if one is empty, or if the grammar cannot say it.
std::optional<Solution> Separate(const Split& split, const Solution& key, Interval yes,
                                 Interval no);

// (= key number), if the grammar can say it.
std::optional<Solution> Equate(const Split& split, const Solution& key, int64_t number);

}  // namespace levin::search
