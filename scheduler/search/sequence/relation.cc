#include "scheduler/search/sequence/relation.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace levin::search {
namespace {

constexpr int kModulusBits = 61;
constexpr uint64_t kModulus = (uint64_t{1} << kModulusBits) - 1;
// Few residues are the fraction of two numbers this small, so one that is was hardly chance.
constexpr int64_t kLargestNumerator = int64_t{1} << 37;
constexpr int64_t kLargestDenominator = int64_t{1} << 19;

uint64_t Folded(__uint128_t number) {
  number = (number & kModulus) + (number >> kModulusBits);
  const auto folded = static_cast<uint64_t>((number & kModulus) + (number >> kModulusBits));
  return folded >= kModulus ? folded - kModulus : folded;
}

uint64_t Residue(Wide number) {
  return number < 0 ? Folded(kModulus - Folded(-number)) : Folded(number);
}

uint64_t Times(uint64_t a, uint64_t b) { return Folded(__uint128_t{a} * b); }

uint64_t Reciprocal(uint64_t residue) {
  uint64_t result = 1;
  for (uint64_t left = kModulus - 2; left != 0; left /= 2, residue = Times(residue, residue)) {
    if (left % 2 != 0) result = Times(result, residue);
  }
  return result;
}

// The denominator of the small fraction that has this residue, by Euclid's algorithm.
std::optional<int64_t> DenominatorOf(uint64_t residue) {
  std::pair<int64_t, int64_t> numerators(kModulus, residue);
  std::pair<int64_t, int64_t> denominators(0, 1);
  while (numerators.second > kLargestNumerator) {
    const int64_t times = numerators.first / numerators.second;
    numerators = {numerators.second, numerators.first - (times * numerators.second)};
    denominators = {denominators.second, denominators.first - (times * denominators.second)};
    if (std::abs(denominators.second) > kLargestDenominator) return std::nullopt;
  }
  return std::abs(denominators.second);
}

// The least whole numbers in the ratio of `residues`, with a positive one at `unit`.
std::optional<std::vector<int64_t>> InWholeNumbers(std::span<const uint64_t> residues,
                                                   size_t unit) {
  uint64_t scale = Reciprocal(residues[unit]);
  int64_t common = 1;
  for (const uint64_t residue : residues) {
    const std::optional<int64_t> denominator = DenominatorOf(Times(residue, scale));
    if (!denominator) return std::nullopt;
    common *= *denominator;
    if (common > kLargestDenominator) return std::nullopt;
    scale = Times(scale, *denominator);
  }
  std::vector<int64_t> factors;
  for (const uint64_t residue : residues) {
    const uint64_t scaled = Times(residue, scale);
    factors.push_back(static_cast<int64_t>(scaled > kModulus / 2 ? scaled - kModulus : scaled));
  }
  return factors;
}

}  // namespace

std::optional<std::vector<int64_t>> FindRelation(const Matrix& matrix, size_t first_wanted,
                                                 StepMeter& meter) {
  // Gaussian elimination, a column at a time. Each carries the factors that it is made of.
  const size_t length = matrix.rows + matrix.columns;
  std::vector<uint64_t> cells(matrix.columns * length);
  std::vector<std::pair<const uint64_t*, size_t>> pivots;
  pivots.reserve(matrix.columns);
  for (size_t j = 0; j < matrix.columns; ++j) {
    const std::span column = std::span(cells).subspan(j * length, length);
    for (size_t row = 0; row < matrix.rows; ++row) column[row] = Residue(matrix.at(row, j));
    column[matrix.rows + j] = 1;
    for (const auto& [earlier, row] : pivots) {
      if (column[row] == 0) continue;
      const uint64_t negated = kModulus - column[row];
      for (size_t i = 0; i <= matrix.rows + j; ++i) {
        column[i] =
            Folded((__uint128_t{column[i]} * earlier[row]) + (__uint128_t{earlier[i]} * negated));
      }
    }
    if (!meter.Charge(4 + ((pivots.size() + 1) * (matrix.rows + j) / 2))) return std::nullopt;
    const auto* pivot = std::find_if(column.data(), column.data() + matrix.rows,
                                     [](uint64_t cell) { return cell != 0; });
    if (pivot != column.data() + matrix.rows) {
      pivots.emplace_back(column.data(), pivot - column.data());
    } else if (j >= first_wanted) {
      meter.Charge(2 * kModulusBits);
      return InWholeNumbers(column.subspan(matrix.rows), j);
    }
  }
  return std::nullopt;
}

bool Holds(const std::vector<int64_t>& factors, const Matrix& matrix, size_t row) {
  __uint128_t sum = 0;
  for (size_t j = 0; j < matrix.columns; ++j) {
    if (factors[j] != 0) sum += Times(Residue(factors[j]), Residue(matrix.at(row, j)));
  }
  return Folded(sum) == 0;
}

}  // namespace levin::search
