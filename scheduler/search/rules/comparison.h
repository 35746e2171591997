// Tests that compare a number with a constant, for the rules that work out such constants.
#pragma once

#include <optional>

#include "absl/functional/function_ref.h"
#include "scheduler/search/lines.h"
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

// The cheapest test with that role, such as `<` or `=`, on that type, or null.
const Production* Comparison(const Split& split, std::string_view role, TypeId operands);

// A key is a number in the table of `owner`.
// (< key k) or (< k key), with the roundest k that makes it true where `key` is in `yes` and false
// where it is in `no`. Nothing if they overlap, if one is empty, or if the grammar cannot say it.
std::optional<Solution> Separate(const Split& split, const Solver& owner, const Entry& key,
                                 Interval yes, Interval no);

// (= key number), if the grammar can say it.
std::optional<Solution> Equate(const Split& split, const Solver& owner, const Entry& key,
                               int64_t number);

// As Solver::Scan, over the stored decimals and integers.
void ScanNumbers(Solver& solver, int bound, uint64_t steps,
                 absl::FunctionRef<bool(const Entry&)> visit);

}  // namespace levin::search
