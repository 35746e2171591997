#pragma once

#include <algorithm>
#include <vector>

#include "scheduler/judge/evidence.h"
#include "scheduler/search/rules/rule.h"

namespace levin::search {

// A stored term, and the rows of a goal on which it is right.
struct Cover {
  const Entry* entry;
  Rows rows;
};

// Those of the goal's rows on which `test` holds.
template <typename Test>
Rows RowsWhere(const Split& split, const Test& test) {
  Rows rows = 0;
  split.EveryRow([&](size_t row) {
    rows |= Rows{test(row) ? 1U : 0U} << row;
    return true;
  });
  return rows;
}

// What the goal's outputs cost to write down, row by row.
class RowBits {
 public:
  explicit RowBits(Split& split) {
    const Type type = split.universe().type(split.goal().type);
    const Table& table = split.solver().table();
    split.EveryRow([&](size_t row) {
      bits_[row] = OutputBits(split.output(row), type, {table.frame(row), table.variable_count()});
      return split.meter().Charge(10);
    });
  }

  double On(Rows rows) const {
    double bits = 0;
    AllRows(rows, [&](size_t row) {
      bits += bits_[row];
      return true;
    });
    return bits;
  }

 private:
  std::array<double, kMaxRows> bits_{};
};

// The first of `covers` that is right on all of `rows`, or null.
inline const Cover* FirstCovering(const std::vector<Cover>& covers, Rows rows, StepMeter& meter) {
  const auto found =
      std::ranges::find_if(covers, [&](const Cover& cover) { return (rows & ~cover.rows) == 0; });
  meter.Charge(1 + ((found - covers.begin()) / 8));
  return found == covers.end() ? nullptr : &*found;
}

// The stored terms of the goal's type that are right on some of `wanted` and on all of `required`,
// cheapest first, leaving out those that a cheaper one outdoes.
inline std::vector<Cover> FindCovers(Split& split, Rows wanted, Rows required) {
  constexpr size_t kMostCovers = 1000;
  std::vector<Cover> covers;
  const StepMeter::Allowance allowance(split.meter(), 0.3);
  split.solver().Scan(
      split.goal().type, split.bound(), 1 + (split.row_count() / 2), [&](const Entry& entry) {
        const Rows right = RowsWhere(
            split, [&](size_t row) { return Equal(entry.values[row], split.output(row)); });
        if ((right & wanted) != 0 && (required & ~right) == 0 &&
            FirstCovering(covers, right, split.meter()) == nullptr) {
          covers.push_back({&entry, right});
        }
        return covers.size() < kMostCovers;
      });
  return covers;
}

}  // namespace levin::search
