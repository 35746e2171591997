#include "scheduler/search/lines.h"

#include <algorithm>
#include <array>
#include <utility>

#include "interpreter/decimal.h"

namespace levin::search {
namespace {

// Holds a product of two numbers, which is in the square of their units.
using Product = __int128_t;
constexpr int64_t kLargestUnits = int64_t{1} << 61;
constexpr std::array kRoundings{Line::Rounding::kNone, Line::Rounding::kNearest,
                                Line::Rounding::kDown, Line::Rounding::kUp};

struct Band {
  Product low;
  Product high;
};

// Where the value lay before it was rounded to y.
Band BandOf(int64_t y, Line::Rounding rounding, int places) {
  const Product at = Product{y} * kDecimalOne;
  const Product step = Product{DecimalStep(places)} * kDecimalOne;
  if (rounding == Line::Rounding::kNearest) return {at - (step / 2), at + (step / 2)};
  if (rounding == Line::Rounding::kDown) return {at, at + step - 1};
  return {rounding == Line::Rounding::kUp ? at - step + 1 : at, at};
}

// The numbers that are still possible for one unknown.
class Unknown {
 public:
  // Keeps those whose product with `factor` lies in `band`. False if none is left.
  bool Require(Product factor, Band band) {
    if (factor == 0) return band.low <= 0 && band.high >= 0;
    if (factor < 0) return Require(-factor, {-band.high, -band.low});
    low_ = std::max(low_, (band.low / factor) + (band.low % factor > 0 ? 1 : 0));
    high_ = std::min(high_, (band.high / factor) - (band.high % factor < 0 ? 1 : 0));
    return low_ <= high_;
  }
  int64_t Choose() const {
    return Roundest(static_cast<int64_t>(low_), static_cast<int64_t>(high_));
  }

 private:
  Product low_ = -kLargestUnits;
  Product high_ = kLargestUnits;
};

std::optional<Line> RateWith(std::span<const Point> points, Line::Rounding rounding, int places) {
  Unknown slope;
  for (const auto [x, y] : points) {
    if (!slope.Require(x, BandOf(y, rounding, places))) return std::nullopt;
  }
  return Line{slope.Choose(), 0, rounding};
}

std::optional<Line> LineWith(std::span<const Point> points, Line::Rounding rounding, int places) {
  // The offset drops out of the difference of two points, and the farthest tell the most.
  const auto [first, last] = std::ranges::minmax(points, {}, &Point::x);
  Unknown slope;
  for (const Point& point : points) {
    const Band band = BandOf(point.y, rounding, places);
    for (const Point& end : {first, last}) {
      const Band other = BandOf(end.y, rounding, places);
      if (!slope.Require(point.x - end.x, {band.low - other.high, band.high - other.low}))
        return std::nullopt;
    }
  }
  const int64_t chosen = slope.Choose();
  Unknown offset;
  for (const auto [x, y] : points) {
    const Band band = BandOf(y, rounding, places);
    const Product part = Product{chosen} * x;
    if (!offset.Require(kDecimalOne, {band.low - part, band.high - part})) return std::nullopt;
  }
  return Line{chosen, offset.Choose(), rounding};
}

// Of the roundings that fit, the one whose numbers have the fewest places.
template <typename Fit>
std::optional<Line> Plainest(std::span<const Point> points, std::optional<int> places,
                             const Fit& fit) {
  const auto digits = [](const Line& line) { return PlacesOf(line.slope) + PlacesOf(line.offset); };
  std::optional<Line> best;
  for (const Line::Rounding rounding :
       std::span(kRoundings).first(places ? kRoundings.size() : 1)) {
    const std::optional<Line> line = fit(points, rounding, places.value_or(0));
    // A rare rounding must earn its place.
    const int handicap = rounding > Line::Rounding::kNearest ? 1 : 0;
    if (line && (!best || digits(*line) + handicap < digits(*best))) best = line;
  }
  return best;
}

// Requires points in order of x.
bool BearsOut(std::span<const Point> points, const Line& line) {
  if (line.slope == 0) return points.size() >= 2;
  size_t places = 1;
  for (size_t i = 1; i < points.size(); ++i) places += points[i].x != points[i - 1].x ? 1 : 0;
  return places >=
         2U + (line.offset != 0 ? 1 : 0) + (line.rounding != Line::Rounding::kNone ? 1 : 0);
}

}  // namespace

int64_t Roundest(int64_t low, int64_t high) {
  if (low <= 0 && high >= 0) return 0;
  if (high < 0) return -Roundest(-high, -low);
  for (int64_t unit = 1'000'000'000'000; unit > 1; unit /= 10) {
    if (high / unit * unit >= low) return high / unit * unit;
    if (high / (unit / 2) * (unit / 2) >= low) return high / (unit / 2) * (unit / 2);
  }
  return low;
}

bool IsIntOrDecimal(Type type) { return type == Type::Int() || type == Type::Decimal(); }

std::optional<int64_t> UnitsOf(Value number, Type type) {
  if (!number.is_small()) return std::nullopt;
  const int64_t scale = type == Type::Int() ? kDecimalOne : 1;
  if (std::abs(number.AsInt()) > kLargestUnits / 2 / scale) return std::nullopt;
  return number.AsInt() * scale;
}

int PlacesAmong(std::span<const Point> points) {
  int places = 0;
  for (const Point& point : points) places = std::max(places, PlacesOf(point.y));
  return places;
}

std::optional<Line> FitRate(std::span<const Point> points, std::optional<int> places) {
  return Plainest(points, places, RateWith);
}

std::optional<Line> FitLine(std::span<const Point> points, std::optional<int> places) {
  const int64_t first = points.front().y;
  if (std::ranges::all_of(points, [&](const Point& point) { return point.y == first; }))
    return Line{.offset = first};
  const std::optional<Line> rate = FitRate(points, places);
  return rate ? rate : Plainest(points, places, LineWith);
}

std::vector<Tier> FitTiers(std::vector<Point> points, std::optional<int> places, int64_t grain) {
  constexpr size_t kMostTiers = 6;
  constexpr size_t kPointsPerTier = 4;
  std::ranges::sort(points, {}, [](const Point& point) { return std::pair(point.x, point.y); });
  const auto fit = [&](size_t start, size_t end) {
    return FitLine(std::span(points).subspan(start, end - start), places);
  };
  std::vector<Tier> tiers;
  for (size_t start = 0, end = 0; start < points.size(); start = end) {
    for (end = start + 1; end < points.size() && fit(start, end + 1);) ++end;
    size_t first = start;
    Line line;
    for (; end > start; --end) {
      line = fit(start, end).value_or(Line());
      // Where two lines meet, the points near the limit lie on both.
      for (first = start; first > 1 && fit(first - 1, end) == line;) --first;
      if (BearsOut(std::span(points).subspan(first, end - first), line)) break;
    }
    const bool splits_an_x =
        end > start && end < points.size() && points[end].x == points[end - 1].x;
    if (end == start || splits_an_x || tiers.size() == kMostTiers) return {};
    if (!tiers.empty())
      tiers.back().limit =
          grain * Roundest((points[first - 1].x / grain) + 1, points[start].x / grain);
    tiers.push_back({line, 0});
  }
  return points.size() >= kPointsPerTier * tiers.size() ? tiers : std::vector<Tier>();
}

std::optional<int64_t> SurchargeOf(std::span<const Point> flagged, std::span<const Point> plain) {
  for (const Point& point : flagged) {
    const auto twin = std::ranges::find(plain, point.x, &Point::x);
    if (twin != plain.end()) return point.y - twin->y;
  }
  return std::nullopt;
}

}  // namespace levin::search
