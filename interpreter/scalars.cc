#include "interpreter/scalars.h"

#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "interpreter/datetime.h"
#include "interpreter/decimal.h"

namespace levin {
namespace {

// Only the way that the number prints: 007, +7 and -0 would not come back as they were typed.
std::optional<Datum> ReadInt(std::string_view text) {
  if ((text.starts_with('0') && text.size() > 1) || text.starts_with("-0")) return std::nullopt;
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return Datum::Int(number);
}

double IntBits(Value value) {
  const auto number = static_cast<double>(value.AsInt());
  return std::log2(std::abs(number) + 1) + (number < 0 ? 2 : 0);
}

// Mostly so small that they repeat, and can index the lists.
Datum DrawInt(Random& random) {
  return Datum::Int(static_cast<int64_t>(random.Below(random.Below(3) == 0 ? 20 : 5)));
}

std::optional<Datum> ReadBool(std::string_view text) {
  const std::string word = absl::AsciiStrToLower({text.data(), text.size()});
  if (word != "true" && word != "false") return std::nullopt;
  return Datum::Bool(word == "true");
}

std::optional<Datum> ReadChar(std::string_view text) {
  const Datum characters = Datum::Text(text);
  if (characters.value().size() != 1) return std::nullopt;
  return Datum(characters.value()[0]);
}

Datum DrawChar(Random& random) {
  constexpr std::u32string_view kCharacters = U"aabbeZQ 12-é";
  return Datum::Char(kCharacters[random.Below(kCharacters.size())]);
}

// As JSON writes numbers, so 007.5, .5 and +1.5 are not taken.
std::optional<Datum> ReadDecimal(std::string_view text) {
  constexpr int kLargestExponent = 400;
  int exponent = 0;
  if (const size_t e = text.find_first_of("eE"); e != std::string_view::npos) {
    if (!absl::SimpleAtoi({text.data() + e + 1, text.size() - e - 1}, &exponent) ||
        exponent > kLargestExponent || text.find(' ') != std::string_view::npos) {
      return std::nullopt;
    }
    // Without a point or a sign, as in 12e3, it may as well be a code.
    if (text.find_first_of(".+-", 1) == std::string_view::npos) return std::nullopt;
    text = text.substr(0, e);
  }
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  if (text == "-0" || (digits.starts_with('0') && digits.size() > 1 && digits[1] != '.'))
    return std::nullopt;
  const std::optional<int64_t> units = ParseDecimal(text, exponent);
  return units ? std::optional(Datum::Int(*units)) : std::nullopt;
}

// A whole one keeps a place, so that it reads back as a decimal.
std::string WriteDecimal(Value value) {
  return FormatDecimal(value.AsInt(), std::max(1, PlacesOf(value.AsInt())));
}

// Its digits, and where the point goes.
double DecimalBits(Value value) {
  const int places = PlacesOf(value.AsInt());
  return IntBits(Datum::Int(value.AsInt() / DecimalStep(places)).value()) + std::log2(places + 2);
}

Datum DrawDecimal(Random& random) {
  const int64_t step = DecimalStep(static_cast<int64_t>(random.Below(3)));
  return Datum::Int(step * 5 * static_cast<int64_t>(random.Below(40)));
}

// An exact rational, such as 25r2.
std::string DecimalInProlog(const std::string& written) {
  const int64_t units = *ParseDecimal(written);
  const int64_t common = std::gcd(units % kDecimalOne, kDecimalOne);
  const std::string numerator = std::to_string(units / common);
  return common == kDecimalOne ? numerator : numerator + "r" + std::to_string(kDecimalOne / common);
}

std::optional<Datum> ReadDatetime(std::string_view text) {
  const std::optional<int64_t> seconds = ParseIsoDatetime(text);
  return seconds ? std::optional(Datum::Int(*seconds)) : std::nullopt;
}

// A quarter of an hour, on one of the days around the turn of some year.
Datum DrawDatetime(Random& random) {
  const auto below = [&](uint64_t count) { return static_cast<int64_t>(random.Below(count)); };
  const int64_t years = below(60);
  const int64_t day = (years * 1461 / 4) + below(80) - 10;
  return Datum::Int((day * kSecondsPerDay) + (below(96) * 15 * kSecondsPerMinute));
}

constexpr auto kScalars = std::to_array<Scalar>({
    {.name = "int",
     .sort = 1,
     .quoted = false,
     .read = ReadInt,
     .write = [](Value value) { return std::to_string(value.AsInt()); },
     .advice = "write a number without quotes",
     .bits = IntBits,
     .draw = DrawInt,
     .python_type = "int"},
    {.name = "bool",
     .sort = 2,
     .quoted = false,
     .read = ReadBool,
     .write = [](Value value) -> std::string { return value.AsBool() ? "true" : "false"; },
     .advice = "write true or false, without quotes",
     .bits = [](Value) { return 1.0; },
     .draw = [](Random& random) { return Datum::Bool(random.Below(2) == 0); },
     .python_type = "bool",
     .python = [](const std::string& word) -> std::string {
       return word == "true" ? "True" : "False";
     }},
    {.name = "char",
     .sort = 3,
     .quoted = true,
     .read = ReadChar,
     .write = ToUtf8,
     .advice = "write one character",
     .bits = [](Value) { return 4.0; },
     .draw = DrawChar,
     .python_type = "str"},
    {.name = "decimal",
     .sort = 10,
     .quoted = false,
     .read = ReadDecimal,
     .write = WriteDecimal,
     .advice = "write a number such as 12.5, without quotes",
     .bits = DecimalBits,
     .draw = DrawDecimal,
     .python_type = "Decimal",
     .python = [](const std::string& digits) { return "Decimal(\"" + digits + "\")"; },
     .prolog = DecimalInProlog},
    {.name = "datetime",
     .sort = 11,
     .quoted = true,
     .read = ReadDatetime,
     .write = [](Value value) { return FormatIsoDatetime(value.AsInt()); },
     .advice = "write a date such as 2020-05-19, or 2020-05-19T14:30:00",
     .bits = [](Value value) { return TimeOfDay(value.AsInt()) == 0 ? 15.0 : 27.0; },
     .draw = DrawDatetime,
     .python_type = "datetime",
     .python = [](const std::string& quoted) { return "datetime.fromisoformat(" + quoted + ")"; },
     .prolog =
         [](const std::string& quoted) {
           return std::to_string(ParseIsoDatetime(quoted.substr(1, quoted.size() - 2)).value_or(0));
         }},
});

}  // namespace

std::span<const Scalar> Scalars() { return kScalars; }

}  // namespace levin
