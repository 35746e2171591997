// The built-ins for numbers as people write them.
#include <charconv>
#include <iterator>
#include <string>
#include <tuple>

#include "interpreter/builtins/tables.h"
#include "interpreter/decimal.h"
#include "interpreter/regex.h"

namespace levin::builtins {
namespace {

constexpr Value kNoNumeral = Value::Failed(Failure::kBadArgument);

std::string AsciiDigits(std::u32string_view text, char32_t separator) {
  std::string digits;
  std::ranges::remove_copy(text, std::back_inserter(digits), separator);
  return digits;
}

// The exports' helpers have the same patterns.
Value ParseNumber(Machine& machine, Value marks, Value text) {
  const std::u32string mark = ToUtf32(marks);
  const auto is_mark = [](char32_t c) {
    return std::u32string_view(U",.' \u00a0").find(c) != std::u32string_view::npos;
  };
  if (mark.size() != 2 || !std::ranges::all_of(mark, is_mark)) return kNoNumeral;
  const std::u32string characters = ToUtf32(text);
  const Regex::Match number =
      Regex::Compile(U"([0-9]+(?:[" + mark.substr(0, 1) + U"][0-9]{3}(?![0-9]))*|(?<!\\w)(?=[" +
                     mark[1] + U"][0-9]))(?:[" + mark[1] +
                     U"]([0-9]+))?(?:[eE]([-+]?[0-9]{1,2})(?!\\w))?")
          ->First(machine, characters);
  const bool negative =
      !Regex::Compile(UR"(^[^0-9]*(?<!\w)[-−][^\w\s]?[0-9]|^\s*\(.*\)\s*$|[0-9]-\s*$)")
           ->First(machine, characters)
           .empty();
  if (!machine.Spend(40)) return machine.GiveUp();
  if (number.empty()) return kNoNumeral;

  std::string digits = "0" + AsciiDigits(number[1], mark[0]);
  const int exponent = number[3].empty() ? 0 : std::stoi(AsciiDigits(number[3], 0));
  const int64_t kept = std::ssize(digits) + exponent + kDecimalPlaces;
  if (kept < 1) return Value::Small(0);
  digits += AsciiDigits(number[2], 0);
  digits.resize(kept + 1, '0');
  int64_t units = 0;
  if (std::from_chars(digits.data(), &digits.back(), units).ec != std::errc() ||
      __builtin_add_overflow(units, digits.back() >= '5' ? 1 : 0, &units))
    return Value::Failed(Failure::kOverflow);
  return machine.Int(negative ? -units : units);
}

Value FormatNumber(Machine& machine, Value format, Value number) {
  const std::u32string written = ToUtf32(format);
  const Regex::Match parts =
      Regex::Compile(UR"(^(?:#([^#0?])##0|(\?*)(0+))(?:([.,])(0*)(#*)(\?*))?\z)")
          ->First(machine, written);
  if (!machine.Spend(30)) return machine.GiveUp();
  if (parts.empty()) return kNoNumeral;
  const auto [separator, blanks, zeros, point, fixed, optional, aligned] =
      std::tie(parts[1], parts[2], parts[3], parts[4], parts[5], parts[6], parts[7]);
  const size_t places = fixed.size() + optional.size() + aligned.size();
  if (places > kDecimalPlaces) return kNoNumeral;
  const int64_t step = DecimalStep(static_cast<int64_t>(places));
  const auto rounded = static_cast<uint64_t>(
      (std::max<__int128_t>(number.AsInt(), -__int128_t{number.AsInt()}) + (step / 2)) / step);

  std::string digits = std::to_string(rounded);
  digits.insert(
      0, std::max(digits.size(), places + std::max<size_t>(zeros.size(), 1)) - digits.size(), '0');
  std::u32string text(digits.begin(), digits.end() - static_cast<ptrdiff_t>(places));
  std::u32string fraction(digits.end() - static_cast<ptrdiff_t>(places), digits.end());
  for (size_t place = text.size(); place > 3; place -= 3) text.insert(place - 3, separator);
  if (number.AsInt() < 0 && rounded != 0) text.insert(0, U"-");
  text.insert(0, std::max(text.size(), blanks.size() + zeros.size()) - text.size(), U' ');
  while (fraction.size() > fixed.size() && fraction.back() == U'0') fraction.pop_back();
  if (!aligned.empty()) fraction.resize(places, U' ');
  if (!fraction.empty()) text.append(point).append(fraction);
  return BuildText(machine, text);
}

double MarksBits(Value marks) { return !marks.empty() && marks[0].AsChar() == U',' ? 1 : 3; }

double NumberFormatBits(Value format) { return 1 + (static_cast<double>(format.size()) / 2); }

constexpr std::array kNumerals{
    Row<ParseNumber>("(parse-number marks s)", "str -> str -> decimal", kEveryday,
                     "_parse_number($0, $1)", "find_number($0, $1, $r)",
                     "The first [number](language.md#numbers-in-text) in s, given the mark between "
                     "thousands and the point, as in `\",.\"`. Fails if there is none.",
                     kPartial)
        .In(MarksBits),
    Row<FormatNumber>(
        "(format-number f d)", "str -> decimal -> str", kEveryday, "_format_number($0, $1)",
        "number_text($0, $1, $r)",
        "d in a spreadsheet's [format](language.md#numbers-in-text), such as `#,##0.00`.", kPartial)
        .In(NumberFormatBits),
};

}  // namespace

std::span<const Builtin> Numerals() { return kNumerals; }

}  // namespace levin::builtins
