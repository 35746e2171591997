#include "scheduler/search/sequence/recurrence.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "scheduler/search/sequence/relation.h"

namespace levin::search {
namespace {

// Higher powers of the place, times a term, would overflow.
constexpr int kHighestPower = 10;
// The lag of the monomials that have no term as a factor.
constexpr int kNoLag = -1;
// A recurrence that explains this many bits beyond its own is not worth trying to better.
constexpr double kDecisiveBits = 24;
// The price of a recurrence: of saying which kind it is, and of each doubling of a number in it.
constexpr double kShapeChoiceBits = 2;
constexpr double kBitsPerDoubling = 1.5;

// place^power * term(place - lag).
struct Monomial {
  int lag;
  int power;
};

// The monomials, times their factors, sum to zero at every place from `given` on.
struct Recurrence {
  std::vector<Monomial> monomials;
  std::vector<int64_t> factors;
  size_t given = 0;
  // The bits of the terms that it predicts, less its own.
  double gain = 0;
};

double NumberBits(double number) { return std::log2(1 + std::abs(number)); }

// What each term costs to someone who expects no more than smoothness: the bits of its least
// difference, of any order, or of a choice among those if there are few.
std::vector<double> Surprises(const Sequence& sequence) {
  std::vector<double> differences(sequence.terms.begin(), sequence.terms.end());
  std::vector<double> best(differences.size(), INFINITY);
  for (int order = 0; order < 3; ++order) {
    std::vector<double> bits(differences.size());
    const auto kinds =
        static_cast<double>(std::set(differences.begin() + order, differences.end()).size());
    const double most =
        kinds > static_cast<double>(differences.size()) / 3 ? INFINITY : NumberBits(kinds);
    std::ranges::transform(differences, bits.begin(),
                           [&](double number) { return std::min(most, 1 + NumberBits(number)); });
    if (std::reduce(bits.begin(), bits.end()) < std::reduce(best.begin(), best.end())) best = bits;
    std::adjacent_difference(differences.begin(), differences.end(), differences.begin());
  }
  return best;
}

class RecurrenceFinder {
 public:
  RecurrenceFinder(const Sequence& sequence, StepMeter& meter)
      : terms_(sequence.terms),
        size_(static_cast<int>(terms_.size())),
        surprises_(Surprises(sequence)),
        meter_(meter) {}

  const Recurrence& Run() {
    for (int lags = 0; lags <= 2; ++lags) {
      for (int degree = -1; degree <= (lags == 0 ? kHighestPower : 1); ++degree)
        FitDense(lags, 0, degree);
    }
    if (!IsSettled()) Difference({terms_.begin(), terms_.end()}, {1}, 1, 0, 2);
    for (int lags = 3; 2 * lags < size_ && !IsSettled(); ++lags) FitDense(lags, 0, 0);
    for (int power = 1; power <= 4 && !IsSettled(); ++power) {
      for (int lags = 1; (lags + 1) * (power + 2) <= size_; ++lags) FitDense(lags, power, 0);
    }
    if (!IsSettled()) Difference({terms_.begin(), terms_.end()}, {1}, 1, 0, size_);
    for (int far = 2; far + 2 < size_ && !IsSettled(); ++far) {
      for (int near = 1; near < far; ++near)
        Fit({{near, 0}, {far, 0}, {0, 0}}, 2 * NumberBits(far));
    }
    return best_;
  }

 private:
  bool IsSettled() const { return best_.gain >= kDecisiveBits || meter_.exhausted(); }

  // Every lag up to `lags` with every power up to `power`, and a polynomial of that `degree`.
  void FitDense(int lags, int power, int degree) {
    std::vector<Monomial> monomials;
    for (int i = 0; i <= degree; ++i) monomials.push_back({kNoLag, i});
    for (int lag = 1; lag <= lags + 1; ++lag) {
      for (int i = 0; i <= power; ++i) monomials.push_back({lag % (lags + 1), i});
    }
    Fit(monomials, static_cast<double>(monomials.size()));
  }

  // Solves on the last few terms, and then on as many more as some solution holds for. Requires
  // that the monomials of lag 0 come last.
  void Fit(const std::vector<Monomial>& monomials, double shape_bits) {
    const auto at = [&](size_t row, size_t column) {
      const int place = size_ - 1 - static_cast<int>(row);
      const auto [lag, power] = monomials[column];
      Wide product = lag == kNoLag ? 1 : terms_[place - lag];
      for (int i = 0; i < power; ++i) product *= place;
      return product;
    };
    const size_t most_rows = size_ - std::ranges::max(monomials, {}, &Monomial::lag).lag;
    const size_t first_wanted = std::ranges::find(monomials, 0, &Monomial::lag) - monomials.begin();
    if (most_rows + 1 < monomials.size()) return;
    for (Matrix matrix{std::min(most_rows, monomials.size()), monomials.size(), at};
         matrix.rows <= most_rows; ++matrix.rows) {
      std::optional<std::vector<int64_t>> factors = FindRelation(matrix, first_wanted, meter_);
      if (!factors) return;
      while (matrix.rows < most_rows && Holds(*factors, matrix, matrix.rows)) ++matrix.rows;
      meter_.Charge(matrix.rows * matrix.columns);
      Recurrence found{monomials, std::move(*factors), size_ - matrix.rows, -shape_bits};
      for (const int64_t factor : found.factors)
        found.gain -= kBitsPerDoubling * NumberBits(factor);
      Consider(std::move(found));
    }
  }

  // Tries each product of up to `most` differences, at lags from `least_lag` up, on top of those in
  // `factors`. Sums of periodic and polynomial parts vanish under one, though it has too many
  // coefficients to solve for. `rest` is what `factors` leave of each term.
  void Difference(const std::vector<Wide>& rest, const std::vector<int64_t>& factors, int least_lag,
                  double shape_bits, int most) {
    const int order = static_cast<int>(factors.size()) - 1;
    int given = size_;
    while (given > order && rest[given - 1] == 0) --given;
    if (order > 0 && given + 1 < size_) {
      Recurrence found{{}, factors, static_cast<size_t>(given), -shape_bits};
      for (int lag = 0; lag <= order; ++lag) found.monomials.push_back({lag, 0});
      Consider(std::move(found));
    }
    // Longer sequences leave room to solve for the coefficients instead.
    constexpr int kHighestOrder = 23;
    for (int lag = least_lag; most > 0 && order + lag <= std::min(size_ - 2, kHighestOrder);
         ++lag) {
      if (!meter_.Charge(size_)) return;
      std::vector<Wide> next = rest;
      for (int i = lag; i < size_; ++i) next[i] -= rest[i - lag];
      std::vector<int64_t> product = factors;
      product.resize(order + lag + 1);
      for (int i = 0; i <= order; ++i) product[i + lag] -= factors[i];
      Difference(next, product, lag,
                 shape_bits + (kBitsPerDoubling * (1 + NumberBits(lag - least_lag))), most - 1);
    }
  }

  void Consider(Recurrence found) {
    // Where the coefficient of the term itself is zero, the recurrence does not give it.
    for (size_t place = found.given; place < terms_.size(); ++place) {
      double coefficient = 0;
      for (size_t j = 0; j < found.factors.size(); ++j) {
        const auto [lag, power] = found.monomials[j];
        if (lag == 0) coefficient += static_cast<double>(found.factors[j]) * std::pow(place, power);
      }
      if (coefficient == 0) found.given = place + 1;
    }
    // Terms that are given beyond those it looks back on are exceptions, and cost a bit each.
    const int lags = std::max(std::ranges::max(found.monomials, {}, &Monomial::lag).lag, 0);
    found.gain += std::reduce(surprises_.begin() + found.given, surprises_.end()) -
                  kShapeChoiceBits - (static_cast<double>(found.given) - lags);
    if (found.gain > best_.gain) best_ = std::move(found);
  }

  const std::vector<int64_t>& terms_;
  const int size_;
  const std::vector<double> surprises_;
  StepMeter& meter_;
  Recurrence best_;
};

// The polynomial with these coefficients, lowest first, by Horner's rule.
Addend Polynomial(std::span<const int64_t> coefficients, const Term& variable) {
  if (coefficients.size() == 1) return {coefficients[0], std::nullopt};
  Addend higher = Polynomial(coefficients.subspan(1), variable);
  higher.term = higher.term ? CallOf("*", {variable, *higher.term}) : variable;
  if (coefficients[0] == 0) return higher;
  return {1, SumOf({{higher, {coefficients[0], std::nullopt}}})};
}

Term ProgramFor(const Recurrence& recurrence, const Sequence& sequence) {
  // The coefficients by lag, with all but the term's own moved to the other side.
  std::map<int, std::vector<int64_t>> polynomials;
  for (size_t j = 0; j < recurrence.factors.size(); ++j) {
    if (recurrence.factors[j] == 0) continue;
    const auto [lag, power] = recurrence.monomials[j];
    polynomials[lag].resize(power);
    polynomials[lag].push_back(lag == 0 ? recurrence.factors[j] : -recurrence.factors[j]);
  }
  const Formula formula(sequence, polynomials.rbegin()->first > 0);
  const auto coefficient = [&](int lag) { return Polynomial(polynomials[lag], formula.Place()); };
  std::vector<Addend> addends;
  for (const auto& [lag, polynomial] : polynomials) {
    if (lag <= 0) continue;
    const auto [factor, varying] = coefficient(lag);
    const Term earlier = Formula::Earlier(formula.Place(-lag));
    addends.push_back({factor, varying ? CallOf("*", {*varying, earlier}) : earlier});
  }
  if (polynomials.contains(kNoLag)) addends.push_back(coefficient(kNoLag));
  const Addend divisor = coefficient(0);
  const Term sum = SumOf(addends);
  return formula.Program(
      divisor.term ? CallOf("div", {sum, SumOf({{divisor}})}) : Over(sum, divisor.factor),
      recurrence.given);
}

}  // namespace

std::optional<Term> FindRecurrence(const Sequence& sequence, StepMeter& meter) {
  RecurrenceFinder finder(sequence, meter);
  const Recurrence& best = finder.Run();
  if (best.factors.empty()) return std::nullopt;
  return ProgramFor(best, sequence);
}

}  // namespace levin::search
