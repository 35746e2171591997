// Arithmetic: for each stored number a, what must be added to it, multiplied by it and so on is
// looked up. Constants, such as those of 37a + 5 and a mod 7, are worked out from the rows.
#include <algorithm>
#include <numeric>

#include "scheduler/search/rules/comparison.h"
#include "scheduler/search/rules/rules.h"

namespace levin::search {
namespace {

// Sums and products of two such numbers cannot overflow.
bool IsModest(Value value) {
  return value.is_small() && std::abs(value.AsInt()) < int64_t{1} << 30;
}

bool HasOpposite(__int128_t number) { return number > INT64_MIN && number <= INT64_MAX; }

class ArithmeticSearch {
 public:
  explicit ArithmeticSearch(Split& split)
      : split_(split),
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

  std::optional<Solution> Constant(int64_t number) const {
    return Literal(Datum::Int(number).value(), split_.goal().type, split_.grammar());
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
    OfferSum({{slope, entry_}, {offset, nullptr}});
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
      OfferSum({{k, entry_},
                {l, &other},
                {y(origin) - (k * a(origin)) - (l * other.values[origin].AsInt()), nullptr}});
      return;
    }
  }

  // Offers the sum of multiples of terms, in which null stands for 1.
  void OfferSum(std::vector<std::pair<int64_t, const Entry*>> addends) {
    std::erase_if(addends, [](const auto& addend) { return addend.first == 0; });
    std::ranges::stable_partition(addends, [](const auto& addend) { return addend.first > 0; });
    const auto times = [&](int64_t factor, const Entry* term) {
      if (term == nullptr) return Constant(factor);
      return factor == 1 ? Of(*term) : split_.Call(multiply_, {Of(*term), Constant(factor)});
    };
    if (addends.empty()) return;
    std::optional<Solution> sum = times(addends[0].first, addends[0].second);
    for (const auto& [factor, term] : std::span(addends).subspan(1))
      sum = split_.Call(factor > 0 ? add_ : subtract_, {sum, times(std::abs(factor), term)});
    split_.Offer(sum);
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
      Offer(divide_, Of(*entry_), Constant(Roundest(least, most)));
  }

  // y = a mod k
  void TryModulus() {
    const int64_t modulus = modulo_ == nullptr ? 0 : CommonFactor();
    if (modulus > 1 &&
        split_.EveryRow([&](size_t row) { return y(row) >= 0 && y(row) < modulus; })) {
      Offer(modulo_, Of(*entry_), Constant(modulus));
    }
  }

  // y = k * b + a
  void TryMultiplePlus() {
    const int64_t factor = CommonFactor();
    if (factor <= 1) return;
    if (const auto b = Find(multiply_, [&](size_t row) { return (y(row) - a(row)) / factor; }))
      Offer(add_, split_.Call(multiply_, {b, Constant(factor)}), Of(*entry_));
  }

  Split& split_;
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

}  // namespace

void InvertArithmetic(Split& split) {
  ArithmeticSearch search(split);
  split.solver().Scan(split.goal().type, split.bound(), 10 + split.row_count(),
                      [&](const Entry& entry) {
                        search.Try(entry);
                        return entry.cost < split.bound();
                      });
}

}  // namespace levin::search
