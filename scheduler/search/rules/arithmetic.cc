// Arithmetic: for each stored number a, what must be added to it, multiplied by it and so on is
// looked up. Constants, such as those of 37a + 5 and a mod 7, are worked out from the rows.
#include <numeric>

#include "scheduler/search/rules/rule.h"

namespace levin::search {
namespace {

bool IsInteger(Type type) { return type == Type::Int(); }

// Sums and products of two such numbers cannot overflow.
bool IsModest(Value value) {
  return value.is_small() && std::abs(value.AsInt()) < int64_t{1} << 30;
}

class ArithmeticSearch {
 public:
  explicit ArithmeticSearch(Split& split)
      : split_(split),
        add_(split.Role("+")),
        subtract_(split.Role("-")),
        multiply_(split.Role("*")),
        modulo_(split.Role("mod")) {
    split.EveryRow([&](size_t row) {
      rows_.push_back(row);
      return true;
    });
  }

  void Try(const Entry& entry) {
    if (!split_.EveryRow([&](size_t row) { return IsModest(entry.values[row]); })) return;
    entry_ = &entry;
    TryLine();
    TryModulus();
    if (const Entry* b = Find(add_, [&](size_t row) { return y(row) - a(row); }))
      Offer(add_, Of(*b), Of(entry));
    if (const Entry* b = Find(subtract_, [&](size_t row) { return y(row) + a(row); }))
      Offer(subtract_, Of(*b), Of(entry));
    if (const Entry* b = Find(subtract_, [&](size_t row) { return a(row) - y(row); }))
      Offer(subtract_, Of(entry), Of(*b));
    if (split_.EveryRow([&](size_t row) { return a(row) != 0 && y(row) % a(row) == 0; })) {
      if (const Entry* b = Find(multiply_, [&](size_t row) { return y(row) / a(row); }))
        Offer(multiply_, Of(*b), Of(entry));
    }
    TryMultiplePlus();
  }

 private:
  int64_t y(size_t row) const { return split_.output(row).AsInt(); }
  int64_t a(size_t row) const { return entry_->values[row].AsInt(); }
  Solution Of(const Entry& entry) const { return split_.solver().ToSolution(entry); }

  template <typename Number>
  const Entry* Find(const Production* operation, const Number& number) {
    if (operation == nullptr) return nullptr;
    std::array<Value, kMaxRows> values;
    for (const size_t row : rows_) values[row] = Value::Small(number(row));
    const Entry* found =
        split_.solver().Find(split_.goal().type, values.data(), split_.goal().rows);
    return found != nullptr && operation->cost + found->cost + entry_->cost < split_.bound()
               ? found
               : nullptr;
  }

  std::optional<Solution> Constant(int64_t number) const {
    return Literal(Value::Small(number), split_.goal().type, split_.grammar());
  }

  std::optional<Solution> Call(const Production* operation, const std::optional<Solution>& left,
                               const std::optional<Solution>& right) const {
    if (operation == nullptr || !left || !right) return std::nullopt;
    return Compose(*operation, split_.grammar(), {*left, *right});
  }

  void Offer(const Production* operation, const std::optional<Solution>& left,
             const std::optional<Solution>& right) {
    if (const auto call = Call(operation, left, right)) split_.Offer(*call);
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
    const int64_t slope = (y(*other) - y(first)) / (a(*other) - a(first));
    const int64_t offset = y(first) - (slope * a(first));
    if (slope == 0 ||
        !split_.EveryRow([&](size_t row) { return y(row) == (slope * a(row)) + offset; }))
      return;
    const auto times = [&](int64_t factor) {
      return factor == 1 ? Of(*entry_) : Call(multiply_, Of(*entry_), Constant(factor));
    };
    if (offset == 0) return Offer(multiply_, Of(*entry_), Constant(slope));
    if (slope < 0) return Offer(subtract_, Constant(offset), times(-slope));
    Offer(offset > 0 ? add_ : subtract_, times(slope), Constant(std::abs(offset)));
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
    if (const Entry* b = Find(multiply_, [&](size_t row) { return (y(row) - a(row)) / factor; })) {
      Offer(add_, Call(multiply_, Of(*b), Constant(factor)), Of(*entry_));
    }
  }

  Split& split_;
  const Production* add_;
  const Production* subtract_;
  const Production* multiply_;
  const Production* modulo_;
  std::vector<size_t> rows_;
  const Entry* entry_ = nullptr;
};

void InvertArithmetic(Split& split) {
  if (!split.EveryRow([&](size_t row) { return IsModest(split.output(row)); })) return;
  ArithmeticSearch search(split);
  split.solver().Scan(split.goal().type, split.bound(), 10 + split.row_count(),
                      [&](const Entry& entry) {
                        search.Try(entry);
                        return entry.cost < split.bound();
                      });
}

}  // namespace

extern const Rule kArithmeticRule{.fits = IsInteger, .apply = InvertArithmetic, .share = 1};

}  // namespace levin::search
