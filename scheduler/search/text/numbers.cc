#include "scheduler/search/text/numbers.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "interpreter/decimal.h"
#include "interpreter/regex.h"
#include "scheduler/search/text/tokens.h"

namespace levin::search {
namespace {

// Differences of such units cannot overflow.
bool IsSmallNumber(Value value) { return value.is_small(); }

// The numerals with which some rests start, and the formats that could have written them.
struct Shown {
  std::vector<int64_t> numbers;
  std::vector<std::u32string> formats;
};

Shown NumeralsAt(Sheet& sheet, Rests rests, std::u32string_view marks) {
  const std::u32string separator(1, marks[0]);
  const std::u32string point(1, marks[1]);
  const auto numeral =
      Regex::Compile(U"^( *)(-?([0-9]+)((?:[" + separator + U"][0-9]{3}(?![0-9]))*)(?:[" + point +
                     U"]([0-9]+))?)([" + point + U"]? *)");
  StepMeter& meter = sheet.split().meter();
  Shown shown;
  size_t zeros = 1;
  size_t width = 0;
  size_t fewest = kDecimalPlaces;
  size_t most = 0;
  size_t aligned = 0;
  bool is_grouped = false;
  bool ends_in_zero = false;
  for (const size_t row : sheet.split().rows()) {
    if (meter.exhausted()) return {};
    const std::u32string text = sheet.Characters(rests[row]);
    Regex::Match parts;
    meter.Evaluate(kMaxLength, [&] {
      parts = numeral->First(meter.machine(), text);
      return Value::Empty();
    });
    if (parts.empty()) return {};
    const Value number =
        sheet.At(sheet.Call("parse-number", {sheet.Text(marks), sheet.Text(parts[2])}), row);
    if (!IsSmallNumber(number)) return {};
    shown.numbers.push_back(number.AsInt());
    if (parts[3].starts_with(U'0')) zeros = std::max(zeros, parts[3].size());
    if (!parts[1].empty()) width = std::max(width, parts[1].size() + parts[3].size());
    is_grouped = is_grouped || !parts[4].empty();
    ends_in_zero = ends_in_zero || parts[5].ends_with(U'0');
    fewest = std::min(fewest, parts[5].size());
    most = std::max(most, parts[5].size());
    aligned = std::max<size_t>(aligned, parts[5].size() + std::ranges::count(parts[6], U' '));
  }
  const std::u32string whole = is_grouped ? U"#" + separator + U"##0"
                                          : std::u32string(std::max(width, zeros) - zeros, U'?') +
                                                std::u32string(zeros, U'0');
  const auto add = [&](size_t places, char32_t optional) {
    shown.formats.push_back(places == 0 ? whole
                                        : whole + point + std::u32string(fewest, U'0') +
                                              std::u32string(places - fewest, optional));
  };
  // Places that vary may have no limit, and need not be there unless a zero fills them.
  if (most > fewest && !ends_in_zero) fewest = 0;
  if (most > fewest) add(kDecimalPlaces, U'#');
  add(most, U'#');
  if (aligned > fewest) add(aligned, U'?');
  return shown;
}

// The round numbers that divide `units`, largest first.
std::vector<int64_t> RoundDivisors(int64_t units) {
  constexpr size_t kMostSteps = 3;
  std::vector<int64_t> steps;
  for (int64_t power = kDecimalOne * 1'000'000; power > 0; power /= 10) {
    for (const int64_t factor : {50, 30, 25, 20, 15, 10}) {
      if (steps.size() < kMostSteps && units % (factor * power) == 0)
        steps.push_back(factor * power);
    }
  }
  return steps;
}

// Adds what arithmetic makes of each two of `firsts`.
void AddCombinations(Sheet& sheet, std::span<const Recipe* const> firsts, Recipes& numbers) {
  for (size_t i = 0; i < firsts.size(); ++i) {
    for (size_t k = 0; k < i; ++k) {
      for (const std::string_view operation : {"+.", "*.", "-.", "/."})
        numbers.push_back(sheet.Call(operation, {firsts[k], firsts[i]}));
      for (const std::string_view operation : {"-.", "/."})
        numbers.push_back(sheet.Call(operation, {firsts[i], firsts[k]}));
    }
  }
}

}  // namespace

Recipes ReadNumbers(Sheet& sheet) {
  constexpr size_t kMostNumerals = 4;
  Recipes numbers = sheet.Inputs(Type::Decimal());
  for (const Recipe* integer : sheet.Inputs(Type::Int()))
    numbers.push_back(sheet.Call("decimal", {integer}));
  // The first number of each input.
  Recipes firsts = numbers;
  for (const Recipe* input : sheet.Inputs(Type::Str())) {
    const Recipe* first = sheet.Call("parse-number", {sheet.Text(U",."), input});
    if (!sheet.NeverFails(first)) continue;
    numbers.push_back(first);
    firsts.push_back(first);
    if (MarksIn(sheet, input).find(U',') != std::u32string::npos) {
      for (const std::u32string_view marks : {U".,", U" ,"})
        numbers.push_back(sheet.Call("parse-number", {sheet.Text(marks), input}));
    }
    const Recipe* all = sheet.Call("matches", {sheet.Text(kNumeral), input});
    const size_t count = sheet.NeverFails(all) ? sheet.At(all, sheet.rows().front()).size() : 0;
    for (size_t i = 1; i < std::min(count, kMostNumerals); ++i)
      numbers.push_back(sheet.Call("parse-decimal", {sheet.Item(static_cast<int64_t>(i), all)}));
    for (int64_t i = 1; i <= 2 && count > 2; ++i)
      numbers.push_back(sheet.Call("parse-decimal", {sheet.Item(-i, all)}));
  }
  AddCombinations(sheet, std::span(firsts).first(std::min(firsts.size(), kMostNumerals)), numbers);
  std::erase_if(numbers, [&](const Recipe* number) {
    return !sheet.split().EveryRow(
        [&](size_t row) { return IsSmallNumber(sheet.At(number, row)); });
  });
  return numbers;
}

Recipes NumberFormats::Scalings(const Recipe* number, std::span<const int64_t> shown) {
  constexpr int64_t kLargestPower = 9;
  Recipes scalings = {number};
  const size_t largest =
      std::ranges::max_element(shown, {}, [](int64_t y) { return std::abs(y); }) - shown.begin();
  const double ratio = static_cast<double>(shown[largest]) /
                       static_cast<double>(sheet_.At(number, split_.rows()[largest]).AsInt());
  const int64_t power = std::isnormal(ratio) && ratio > 0 ? std::lround(std::log10(ratio)) : 0;
  if (power == 0 || std::abs(power) > kLargestPower) return scalings;
  const Recipe* factor =
      sheet_.Number(std::llround(std::pow(10, std::abs(power))) * kDecimalOne, Type::Decimal());
  scalings.push_back(sheet_.Call(power > 0 ? "*." : "/.", {number, factor}));
  return scalings;
}

const Recipe* NumberFormats::Shifted(const Recipe* number, std::span<const int64_t> shown) {
  std::optional<int64_t> shift;
  for (size_t i = 0; i < shown.size(); ++i) {
    const Value value = sheet_.At(number, split_.rows()[i]);
    if (!IsSmallNumber(value) ||
        shift.value_or(shown[i] - value.AsInt()) != shown[i] - value.AsInt())
      return nullptr;
    shift = shown[i] - value.AsInt();
  }
  const int64_t by = shift.value_or(0);
  return by == 0 ? number
                 : sheet_.Call(by > 0 ? "+." : "-.",
                               {number, sheet_.Number(std::abs(by), Type::Decimal())});
}

const Recipe* NumberFormats::Rounding(const Recipe* number, std::span<const int64_t> shown) {
  int64_t common = 0;
  for (const int64_t y : shown) common = std::gcd(common, y - shown[0]);
  if (common == 0) return nullptr;
  // Any constant fits one row, and so a shift needs more of them.
  for (const bool may_shift : {false, shown.size() >= 3}) {
    for (const int64_t step : RoundDivisors(common)) {
      for (const std::string_view round : {"round-to", "round-down-to", "round-up-to"}) {
        const Recipe* rounded = sheet_.Call(round, {sheet_.Number(step, Type::Decimal()), number});
        const Recipe* shifted = Shifted(rounded, shown);
        if (shifted == nullptr || (shifted != rounded && !may_shift)) continue;
        roundings_.push_back(rounded);
        return shifted;
      }
    }
  }
  return nullptr;
}

const Recipe* NumberFormats::Calculation(std::span<const int64_t> shown) {
  const auto is_whole = [](int64_t units) { return units % kDecimalOne == 0; };
  if (shown.size() < 3 || !std::ranges::all_of(shown, is_whole) ||
      std::ranges::count(shown, shown[0]) == std::ssize(shown))
    return nullptr;
  size_t i = 0;
  const Goal goal = split_.Subgoal(split_.universe().Find(Type::Int()),
                                   [&](size_t) { return Value::Small(shown[i++] / kDecimalOne); });
  const std::optional<Solution> number = split_.Solve(goal, 0, 0.05);
  return number ? sheet_.Of(*number) : nullptr;
}

void NumberFormats::AddChanged(const Recipe* number, std::span<const int64_t> shown,
                               absl::FunctionRef<bool(const Recipe*)> add) {
  for (const Recipe* scaled : Scalings(number, shown)) {
    if (split_.meter().exhausted() || add(scaled) || add(Rounding(scaled, shown))) continue;
    // Any constant fits one row.
    if (shown.size() > 1) add(Shifted(scaled, shown));
  }
}

Recipes NumberFormats::At(Rests rests) {
  Recipes found;
  for (const std::u32string_view marks : {U",.", U".,"}) {
    const Shown shown = numbers_.empty() ? Shown() : NumeralsAt(sheet_, rests, marks);
    // Takes the first format that fits.
    const auto add = [&](const Recipe* number) {
      return number != nullptr &&
             std::ranges::any_of(shown.formats, [&](const std::u32string& format) {
               const Recipe* text = sheet_.Call("format-number", {sheet_.Text(format), number});
               if (!sheet_.Fits(text, rests)) return false;
               found.push_back(text);
               return true;
             });
    };
    if (shown.numbers.empty() || std::ranges::any_of(roundings_, [&](const Recipe* rounded) {
          return add(Shifted(rounded, shown.numbers));
        }))
      continue;
    for (const Recipe* number : numbers_) AddChanged(number, shown.numbers, add);
    if (!found.empty() || marks != U",.") continue;
    const Recipe* whole = Calculation(shown.numbers);
    if (const Recipe* text = sheet_.Call("show", {whole}); sheet_.Fits(text, rests)) {
      found.push_back(text);
    } else {
      add(sheet_.Call("decimal", {whole}));
    }
  }
  return found;
}

}  // namespace levin::search
