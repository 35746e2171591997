// Works out rates, fees and the limits of tiers from numbers that may have been rounded.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "interpreter/type.h"
#include "interpreter/value.h"

namespace levin::search {

// The number from `low` to `high` that ends in the most zeros, or else in a 5.
int64_t Roundest(int64_t low, int64_t high);

bool IsIntOrDecimal(Type type);
// An int or a decimal in the units of a decimal, as all the numbers below are. Nothing for a
// failure, or for a number too large to work with.
std::optional<int64_t> UnitsOf(Value number, Type type);

struct Point {
  int64_t x;
  int64_t y;
};

// The most places that any y has.
int PlacesAmong(std::span<const Point> points);

// y is slope * x + offset, rounded.
struct Line {
  enum class Rounding : uint8_t { kNone, kNearest, kDown, kUp };

  friend bool operator==(const Line&, const Line&) = default;

  int64_t slope = 0;
  int64_t offset = 0;
  Rounding rounding = Rounding::kNone;
};

// The plainest line through all the points: a constant, then a rate alone, then both, with the
// roundest numbers that will do. `places` is how y may have been rounded, if it may.
std::optional<Line> FitLine(std::span<const Point> points, std::optional<int> places);
// The same, but never with an offset.
std::optional<Line> FitRate(std::span<const Point> points, std::optional<int> places);

// A line that holds for x from the limit of the tier before, up to but not including its own.
struct Tier {
  Line line;
  int64_t limit;
};

// The few tiers that explain the points, each borne out by more of them than it needs, or else
// none. Limits are multiples of `grain`, and the last means nothing.
std::vector<Tier> FitTiers(std::vector<Point> points, std::optional<int> places, int64_t grain);

// What is added to y in `flagged`, as the points that share their x with one in `plain` suggest.
std::optional<int64_t> SurchargeOf(std::span<const Point> flagged, std::span<const Point> plain);

}  // namespace levin::search
