// Finds linear relations with whole coefficients.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "scheduler/search/step_meter.h"

namespace levin::search {

using Wide = __int128_t;

struct Matrix {
  size_t rows;
  size_t columns;
  absl::FunctionRef<Wide(size_t row, size_t column)> at;
};

// A factor for each column such that every row sums to zero. It uses as few of the later columns
// as it can, but at least one from `first_wanted` on, and the last that it uses has a positive
// factor. The work is done modulo a large prime, so large factors are missed, and the result is
// only almost surely exact.
std::optional<std::vector<int64_t>> FindRelation(const Matrix& matrix, size_t first_wanted,
                                                 StepMeter& meter);

// Whether that row sums to zero, modulo the same prime.
bool Holds(const std::vector<int64_t>& factors, const Matrix& matrix, size_t row);

}  // namespace levin::search
