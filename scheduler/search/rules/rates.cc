// Prices and the like: outputs that are a rate of a stored number, perhaps rounded, perhaps in
// tiers.
#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "interpreter/decimal.h"
#include "scheduler/search/lines.h"
#include "scheduler/search/rules/comparison.h"
#include "scheduler/search/rules/rules.h"

namespace levin::search {
namespace {

// Writes lines and tiers as terms of the goal's type, which is int or decimal.
class LineWriter {
 public:
  explicit LineWriter(Split& split)
      : split_(split), type_(split.universe().type(split.goal().type)) {
    for (const size_t row : split.rows()) {
      if (const auto y = UnitsOf(split.output(row), type_)) points_.push_back({0, *y});
    }
    if (type_ == Type::Decimal()) places_ = PlacesAmong(points_);
  }

  std::optional<int> places() const { return places_; }
  int64_t grain() const { return type_ == Type::Int() ? kDecimalOne : 1; }

  // The outputs against x(row), or nothing if any is not a number to work with.
  template <typename Number>
  std::vector<Point> Against(const Number& x) const {
    std::vector<Point> points = points_;
    split_.meter().Charge(2 * points.size());
    if (points.size() != split_.row_count()) return {};
    for (size_t i = 0; i < points.size(); ++i) {
      const std::optional<int64_t> units = UnitsOf(x(split_.rows()[i]), type_);
      if (!units) return {};
      points[i].x = *units;
    }
    return points;
  }
  std::vector<Point> Against(const Entry& x) const {
    return Against([&](size_t row) { return x.values[row]; });
  }

  const Production* Operation(std::string_view name) const {
    return split_.Role(std::string(name) + (type_ == Type::Int() ? "" : "."));
  }

  std::optional<Solution> Number(int64_t units) const {
    if (units % grain() != 0) return std::nullopt;
    return Literal(Value::Small(units / grain()), split_.goal().type, split_.grammar());
  }

  std::optional<Solution> Plus(const std::optional<Solution>& term, int64_t units) const {
    if (units == 0) return term;
    return split_.Call(Operation(units > 0 ? "+" : "-"), {term, Number(std::abs(units))});
  }

  std::optional<Solution> Write(const Line& line, const std::optional<Solution>& x) const {
    if (line.slope == 0) return Number(line.offset);
    std::optional<Solution> exact =
        Plus(line.slope == kDecimalOne ? x : split_.Call(Operation("*"), {x, Number(line.slope)}),
             line.offset);
    if (line.rounding == Line::Rounding::kNone) return exact;
    const auto rounded = [&](std::string_view role) {
      const TypeId integer = split_.universe().Find(Type::Int());
      return split_.Call(split_.Role(role),
                         {Literal(Value::Small(*places_), integer, split_.grammar()), exact});
    };
    if (line.rounding == Line::Rounding::kDown) return rounded("round-down");
    if (line.rounding == Line::Rounding::kUp) return rounded("round-up");
    return rounded(to_even_ ? "round-even" : "round");
  }

  std::optional<Solution> Write(std::span<const Tier> tiers, const Solution& x) const {
    if (tiers.empty()) return std::nullopt;
    if (tiers.size() == 1) return Write(tiers[0].line, x);
    const Production* less = Comparison(split_, "<", split_.goal().type);
    return split_.Call(split_.Role("if"), {split_.Call(less, {x, Number(tiers[0].limit)}),
                                           Write(tiers[0].line, x), Write(tiers.subspan(1), x)});
  }

  // A line that is rounded to the nearest may take its ties either way.
  template <typename Make>
  void Offer(const Make& make) {
    for (const bool to_even : {false, true}) {
      to_even_ = to_even;
      split_.Offer(make());
    }
  }

 private:
  Split& split_;
  Type type_;
  std::vector<Point> points_;
  std::optional<int> places_;
  bool to_even_ = false;
};

constexpr uint64_t kStepsToFitRate = 30;

// A rate of a times b or of a over b, or a plus a rate of b.
void FitRateOfPair(Split& split, LineWriter& writer, const Entry& a, const Entry& b) {
  const auto offer = [&](std::span<const Point> points, const auto& write) {
    split.meter().Charge(kStepsToFitRate);
    const std::optional<Line> rate =
        points.empty() ? std::nullopt : FitRate(points, writer.places());
    if (rate && rate->slope != 0) writer.Offer([&] { return write(*rate); });
  };
  for (const Production* operation : {writer.Operation("*"), writer.Operation("/")}) {
    if (operation == nullptr || (operation->commutative && a.cost > b.cost)) continue;
    const std::vector<Point> points = writer.Against([&](size_t row) {
      std::array<Value, 2> operands{};
      operands[operation->places[0]] = a.values[row];
      operands[operation->places[1]] = b.values[row];
      return split.meter().Evaluate(
          kMaxCost, [&] { return operation->Apply(split.meter().machine(), operands.data()); });
    });
    offer(points, [&](const Line& rate) {
      return writer.Write(rate, split.Call(operation, {split.Of(a), split.Of(b)}));
    });
  }
  std::vector<Point> rest = writer.Against(b);
  for (size_t i = 0; i < rest.size(); ++i) rest[i].y -= a.values[split.rows()[i]].AsInt();
  offer(rest, [&](const Line& rate) {
    return split.Call(writer.Operation("+"), {split.Of(a), writer.Write(rate, split.Of(b))});
  });
}

// Tiers of `key`, to which `flag` adds a fixed amount, or else tiers of its own on each side.
void FitFlaggedTiers(Split& split, LineWriter& writer, const Entry& key, std::vector<Point> points,
                     const Entry& flag) {
  std::array<std::vector<Point>, 2> sides;
  const auto is_flagged = [&](size_t i) { return flag.values[split.rows()[i]].AsBool(); };
  for (size_t i = 0; i < points.size(); ++i) sides[is_flagged(i) ? 1 : 0].push_back(points[i]);
  if (sides[0].empty() || sides[1].empty()) return;
  const auto choose = [&](const std::optional<Solution>& yes, const std::optional<Solution>& no) {
    return split.Call(split.Role("if"), {split.Of(flag), yes, no});
  };
  const auto tiers_of = [&](std::vector<Point> some) {
    return FitTiers(std::move(some), writer.places(), writer.grain());
  };
  if (const std::optional<int64_t> surcharge = SurchargeOf(sides[1], sides[0])) {
    for (size_t i = 0; i < points.size(); ++i) points[i].y -= is_flagged(i) ? *surcharge : 0;
    const std::vector<Tier> shared = tiers_of(std::move(points));
    writer.Offer([&] {
      return split.Call(writer.Operation("+"),
                        {writer.Write(shared, split.Of(key)),
                         choose(writer.Number(*surcharge), writer.Number(0))});
    });
  }
  const std::vector<Tier> plain = tiers_of(sides[0]);
  const std::vector<Tier> flagged = tiers_of(sides[1]);
  writer.Offer([&] {
    return choose(writer.Write(flagged, split.Of(key)), writer.Write(plain, split.Of(key)));
  });
}

// Up to `count` of the cheapest stored terms of a type that depend on the inputs and never fail.
std::vector<const Entry*> CheapTerms(Split& split, TypeId type, size_t count) {
  constexpr int kDearest = 14;
  std::vector<const Entry*> terms;
  split.solver().Scan(type, std::min(kDearest, split.bound()), 2, [&](const Entry& entry) {
    if (entry.uses != 0 && split.NeverFails(entry)) terms.push_back(&entry);
    return terms.size() < count;
  });
  return terms;
}

}  // namespace

void FitRates(Split& split) {
  constexpr size_t kMostPaired = 160;
  if (split.row_count() < 3) return;
  LineWriter writer(split);
  std::vector<const Entry*> paired;
  split.solver().Scan(
      split.goal().type, split.bound(), 2 * kStepsToFitRate, [&](const Entry& entry) {
        const std::vector<Point> points =
            entry.uses == 0 ? std::vector<Point>() : writer.Against(entry);
        if (points.empty()) return true;
        if (const std::optional<Line> line = FitLine(points, writer.places()))
          writer.Offer([&] { return writer.Write(*line, split.Of(entry)); });
        if (paired.size() == kMostPaired) return true;
        for (const Entry* other : paired) {
          if (entry.cost + other->cost >= split.bound() || split.meter().exhausted()) break;
          FitRateOfPair(split, writer, entry, *other);
          FitRateOfPair(split, writer, *other, entry);
        }
        paired.push_back(&entry);
        return entry.cost < split.bound();
      });
}

void SplitIntoTiers(Split& split) {
  constexpr size_t kLeastRows = 8;
  constexpr size_t kKeys = 6;
  constexpr size_t kFlags = 4;
  if (split.row_count() < kLeastRows || !split.grammar().open_literals()) return;
  LineWriter writer(split);
  const std::vector<const Entry*> flags =
      CheapTerms(split, split.universe().Find(Type::Bool()), kFlags);
  const uint64_t steps_to_fit = split.row_count() * split.row_count();
  for (const Entry* key : CheapTerms(split, split.goal().type, kKeys)) {
    const std::vector<Point> points = writer.Against(*key);
    if (points.empty() || !split.meter().Charge(steps_to_fit)) continue;
    const std::vector<Tier> tiers = FitTiers(points, writer.places(), writer.grain());
    writer.Offer([&] { return writer.Write(tiers, split.Of(*key)); });
    for (const Entry* flag : flags) {
      if (!split.best() && split.meter().Charge(steps_to_fit))
        FitFlaggedTiers(split, writer, *key, points, *flag);
    }
  }
}

}  // namespace levin::search
