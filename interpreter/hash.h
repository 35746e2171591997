// Hashes and random numbers that are the same in every process, so that they may be stored and may
// break ties. Abseil's hashes and the standard distributions are not.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace levin {

// Adds `word` to the running hash `state`. Order matters.
constexpr uint64_t Mix(uint64_t state, uint64_t word) {
  const __uint128_t product =
      __uint128_t{state ^ word ^ 0x2d358dccaa6c78a5ULL} * 0x9e3779b97f4a7c15ULL;
  return (static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product)) + state;
}

uint64_t HashBytes(std::string_view bytes);

class Random {
 public:
  explicit Random(uint64_t seed) : seed_(Mix(1, seed)) {}

  uint64_t Next() { return Mix(Mix(seed_, ++draws_), seed_); }
  // Requires bound > 0.
  size_t Below(size_t bound) { return Next() % bound; }
  // From 0 up to, not including, 1.
  double Fraction() { return static_cast<double>(Next() >> 11) * 0x1p-53; }
  // An index, drawn by weights of which `totals` are the running totals. Requires at least one.
  size_t Weighted(std::span<const double> totals) {
    return std::ranges::lower_bound(totals, Fraction() * totals.back()) - totals.begin();
  }

 private:
  uint64_t seed_;
  uint64_t draws_ = 0;
};

}  // namespace levin
