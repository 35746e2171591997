// Arithmetic: for each stored number a, what must be added to it, multiplied by it and so on is
// looked up. Constants, such as those of 37a + 5 and a mod 7, are worked out from the rows, and so
// are the rates of prices, which may be rounded and in tiers.
#include <algorithm>
#include <array>
#include <numeric>
#include <string>
#include <vector>

#include "interpreter/decimal.h"
#include "scheduler/search/lines.h"
#include "scheduler/search/rules/comparison.h"
#include "scheduler/search/rules/rules.h"

namespace levin::search {
namespace {

// Sums and products of two such numbers cannot overflow.
bool IsModest(Value value) {
  return value.is_small() && std::abs(value.AsInt()) < int64_t{1} << 30;
}

bool HasOpposite(__int128_t number) { return number > INT64_MIN && number <= INT64_MAX; }

// Writes sums, lines and tiers as terms of the goal's type, which is int or decimal.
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

  // A whole number, or the units of a decimal.
  std::optional<Solution> Constant(int64_t number) const {
    return Literal(Datum::Int(number).value(), split_.goal().type, split_.grammar());
  }
  std::optional<Solution> Number(int64_t units) const {
    return units % grain() == 0 ? Constant(units / grain()) : std::nullopt;
  }

  // The sum of multiples of terms, in which nothing stands for 1.
  std::optional<Solution> Sum(
      std::vector<std::pair<int64_t, std::optional<Solution>>> addends) const {
    std::erase_if(addends, [](const auto& addend) { return addend.first == 0; });
    std::ranges::stable_partition(addends, [](const auto& addend) { return addend.first > 0; });
    const auto times = [&](int64_t factor, const std::optional<Solution>& term) {
      if (!term) return Constant(factor);
      return factor == kDecimalOne / grain()
                 ? term
                 : split_.Call(Operation("*"), {term, Constant(factor)});
    };
    if (addends.empty()) return Constant(0);
    std::optional<Solution> sum = times(addends[0].first, addends[0].second);
    for (const auto& [factor, term] : std::span(addends).subspan(1))
      sum = split_.Call(Operation(factor > 0 ? "+" : "-"), {sum, times(std::abs(factor), term)});
    return sum;
  }

  std::optional<Solution> Write(const Line& line, const std::optional<Solution>& x) const {
    if (!x || line.slope % grain() != 0 || line.offset % grain() != 0) return std::nullopt;
    std::optional<Solution> exact =
        Sum({{line.slope / grain(), x}, {line.offset / grain(), std::nullopt}});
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

class ArithmeticSearch {
 public:
  explicit ArithmeticSearch(Split& split)
      : split_(split),
        writer_(split),
        add_(split.Role("+")),
        subtract_(split.Role("-")),
        multiply_(split.Role("*")),
        divide_(split.Role("div")),
        modulo_(split.Role("mod")),
        rows_(split.rows()) {}

  void Try(const Entry& entry) {
    if (!split_.NeverFails(entry)) return;
    entry_ = &entry;
    TryLine();
    if (!split_.EveryRow([&](size_t row) {
          return IsModest(entry.values[row]) && IsModest(split_.output(row));
        }))
      return;
    TryPlanes();
    TryModulus();
    TryDivisor();
    if (const auto b = Find(add_, [&](size_t row) { return y(row) - a(row); }))
      Offer(add_, b, Of(entry));
    if (const auto b = Find(subtract_, [&](size_t row) { return y(row) + a(row); }))
      Offer(subtract_, b, Of(entry));
    if (const auto b = Find(subtract_, [&](size_t row) { return a(row) - y(row); }))
      Offer(subtract_, Of(entry), b);
    if (split_.EveryRow([&](size_t row) { return a(row) != 0 && y(row) % a(row) == 0; })) {
      if (const auto b = Find(multiply_, [&](size_t row) { return y(row) / a(row); }))
        Offer(multiply_, b, Of(entry));
    }
    TryMultiplePlus();
  }

 private:
  int64_t y(size_t row) const { return split_.output(row).AsInt(); }
  int64_t a(size_t row) const { return entry_->values[row].AsInt(); }
  Solution Of(const Entry& entry) const { return split_.Of(entry); }

  template <typename Number>
  std::optional<Solution> Find(const Production* operation, const Number& number) {
    if (operation == nullptr) return std::nullopt;
    std::array<Value, kMaxRows> values;
    for (const size_t row : rows_) values[row] = Value::Small(number(row));
    const Entry* found =
        split_.solver().Find(split_.goal().type, values.data(), split_.goal().rows);
    if (found == nullptr || operation->cost + found->cost + entry_->cost >= split_.bound())
      return std::nullopt;
    return Of(*found);
  }

  void Offer(const Production* operation, const std::optional<Solution>& left,
             const std::optional<Solution>& right) {
    split_.Offer(split_.Call(operation, {left, right}));
  }

  // The greatest number that divides y - a on every row.
  int64_t CommonFactor() const {
    int64_t factor = 0;
    for (size_t i = 0; i < rows_.size() && factor != 1; ++i)
      factor = std::gcd(factor, y(rows_[i]) - a(rows_[i]));
    return factor;
  }

  // y = slope * a + offset
  void TryLine() {
    const size_t first = rows_.front();
    const auto other = std::ranges::find_if(rows_, [&](size_t row) { return a(row) != a(first); });
    if (other == rows_.end()) return;
    // Times and identifiers are large, so this one is worked in 128 bits.
    const __int128_t slope =
        (__int128_t{y(*other)} - y(first)) / (__int128_t{a(*other)} - a(first));
    if (slope == 0 || !HasOpposite(slope)) return;
    const __int128_t offset = y(first) - (slope * a(first));
    if (!HasOpposite(offset) ||
        !split_.EveryRow([&](size_t row) { return y(row) == (slope * a(row)) + offset; }))
      return;
    split_.Offer(writer_.Sum({{slope, Of(*entry_)}, {offset, std::nullopt}}));
  }

  // y = k * a + l * b + offset, for the few cheapest a and b
  void TryPlanes() {
    constexpr size_t kBasisSize = 48;
    const auto is_tiny = [&](size_t row) { return std::abs(a(row)) < 1 << 14; };
    if (entry_->uses == 0 || basis_.size() == kBasisSize || rows_.size() < 5 ||
        !split_.EveryRow(is_tiny))
      return;
    for (const Entry* other : basis_) TryPlane(*other);
    split_.meter().Charge(8 * basis_.size());
    basis_.push_back(entry_);
  }

  void TryPlane(const Entry& other) {
    const size_t origin = rows_[0];
    const auto da = [&](size_t row) { return a(row) - a(origin); };
    const auto db = [&](size_t row) {
      return other.values[row].AsInt() - other.values[origin].AsInt();
    };
    const auto dy = [&](size_t row) { return y(row) - y(origin); };
    for (size_t i = 2; i < rows_.size(); ++i) {
      const size_t p = rows_[i - 1];
      const size_t q = rows_[i];
      const int64_t determinant = (da(p) * db(q)) - (da(q) * db(p));
      if (determinant == 0) continue;
      const int64_t k = ((dy(p) * db(q)) - (dy(q) * db(p))) / determinant;
      const int64_t l = ((da(p) * dy(q)) - (da(q) * dy(p))) / determinant;
      if (k == 0 || l == 0 || !IsModest(Value::Small(k)) || !IsModest(Value::Small(l)) ||
          !split_.EveryRow([&](size_t row) { return dy(row) == (k * da(row)) + (l * db(row)); }))
        return;
      const int64_t offset = y(origin) - (k * a(origin)) - (l * other.values[origin].AsInt());
      split_.Offer(writer_.Sum({{k, Of(*entry_)}, {l, Of(other)}, {offset, std::nullopt}}));
      return;
    }
  }

  // y = a div k
  void TryDivisor() {
    int64_t least = 2;
    int64_t most = INT32_MAX;
    const bool may_divide = divide_ != nullptr && split_.EveryRow([&](size_t row) {
      if (y(row) < 0 || a(row) < 0) return false;
      least = std::max(least, (a(row) / (y(row) + 1)) + 1);
      if (y(row) > 0) most = std::min(most, a(row) / y(row));
      return least <= most;
    });
    if (may_divide && most != INT32_MAX)
      Offer(divide_, Of(*entry_), writer_.Constant(Roundest(least, most)));
  }

  // y = a mod k
  void TryModulus() {
    const int64_t modulus = modulo_ == nullptr ? 0 : CommonFactor();
    if (modulus > 1 &&
        split_.EveryRow([&](size_t row) { return y(row) >= 0 && y(row) < modulus; })) {
      Offer(modulo_, Of(*entry_), writer_.Constant(modulus));
    }
  }

  // y = k * b + a
  void TryMultiplePlus() {
    const int64_t factor = CommonFactor();
    if (factor <= 1) return;
    if (const auto b = Find(multiply_, [&](size_t row) { return (y(row) - a(row)) / factor; }))
      Offer(add_, split_.Call(multiply_, {b, writer_.Constant(factor)}), Of(*entry_));
  }

  Split& split_;
  LineWriter writer_;
  const Production* add_;
  const Production* subtract_;
  const Production* multiply_;
  const Production* divide_;
  const Production* modulo_;
  std::span<const size_t> rows_;
  const Entry* entry_ = nullptr;
  // The cheapest terms with variables.
  std::vector<const Entry*> basis_;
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

void InvertArithmetic(Split& split) {
  ArithmeticSearch search(split);
  split.solver().Scan(split.goal().type, split.bound(), 10 + split.row_count(),
                      [&](const Entry& entry) {
                        search.Try(entry);
                        return entry.cost < split.bound();
                      });
}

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
