#include <string>

#include "absl/strings/ascii.h"
#include "interpreter/builtins/tables.h"
#include "interpreter/decimal.h"

namespace levin::builtins {
namespace {

// Holds the product of any two decimals' units.
using Wide = __int128_t;

Value Narrow(Machine& machine, Wide units) {
  if (units < INT64_MIN || units > INT64_MAX) return Value::Failed(Failure::kOverflow);
  return machine.Int(static_cast<int64_t>(units));
}

enum class Rounding : uint8_t { kHalfAway, kHalfEven, kDown, kUp };

// Requires a positive divisor.
Wide Quotient(Wide dividend, Wide divisor, Rounding rounding) {
  const Wide rest = ((dividend % divisor) + divisor) % divisor;
  const Wide below = (dividend - rest) / divisor;
  if (rest == 0 || rounding == Rounding::kDown) return below;
  if (rounding == Rounding::kUp || 2 * rest > divisor) return below + 1;
  const bool tie_goes_up = rounding == Rounding::kHalfAway ? dividend > 0 : below % 2 != 0;
  return 2 * rest == divisor && tie_goes_up ? below + 1 : below;
}

Value AddDecimals(Machine& machine, Value a, Value b) {
  return Narrow(machine, Wide{a.AsInt()} + b.AsInt());
}
Value SubtractDecimals(Machine& machine, Value a, Value b) {
  return Narrow(machine, Wide{a.AsInt()} - b.AsInt());
}
Value AbsoluteDecimal(Machine& machine, Value d) {
  return d.AsInt() < 0 ? Narrow(machine, -Wide{d.AsInt()}) : d;
}

Value MultiplyDecimals(Machine& machine, Value a, Value b) {
  const Wide product = Wide{a.AsInt()} * b.AsInt();
  const Wide units = product / kDecimalOne;
  return units * kDecimalOne == product ? Narrow(machine, units)
                                        : Value::Failed(Failure::kOverflow);
}

Value DivideDecimals(Machine& machine, Value a, Value b) {
  if (b.AsInt() == 0) return Value::Failed(Failure::kDivisionByZero);
  const Wide sign = b.AsInt() < 0 ? -1 : 1;
  return Narrow(machine,
                Quotient(sign * a.AsInt() * kDecimalOne, sign * b.AsInt(), Rounding::kHalfAway));
}

Value SumDecimals(Machine& machine, Value decimals) {
  machine.Touch(2 * decimals.size());
  Wide total = 0;
  for (const Value decimal : decimals) total += decimal.AsInt();
  return Narrow(machine, total);
}

template <Rounding kRounding>
Value Round(Machine& machine, Value places, Value d) {
  if (places.AsInt() < 0 || places.AsInt() > kDecimalPlaces)
    return Value::Failed(Failure::kBadArgument);
  const int64_t step = DecimalStep(places.AsInt());
  return Narrow(machine, Quotient(d.AsInt(), step, kRounding) * step);
}

template <Rounding kRounding>
Value RoundTo(Machine& machine, Value step, Value d) {
  if (step.AsInt() <= 0) return Value::Failed(Failure::kBadArgument);
  return Narrow(machine, Quotient(d.AsInt(), step.AsInt(), kRounding) * step.AsInt());
}

Value ToDecimal(Machine& machine, Value n) {
  return Narrow(machine, Wide{n.AsInt()} * kDecimalOne);
}
Value Floor(Machine& machine, Value d) {
  return Narrow(machine, Quotient(d.AsInt(), kDecimalOne, Rounding::kDown));
}

Value ShowDecimal(Machine& machine, Value places, Value d) {
  const Value rounded = Round<Rounding::kHalfAway>(machine, places, d);
  if (rounded.failed()) return rounded;
  const std::string digits = FormatDecimal(rounded.AsInt(), static_cast<int>(places.AsInt()));
  machine.Touch(4 * digits.size());
  return Build(machine, digits.size(),
               [&](Value* out) { return std::ranges::transform(digits, out, Value::Small).out; });
}

Value DecimalOfText(Machine& machine, Value text) {
  machine.Touch(4 * text.size());
  std::string digits = ToUtf8(text);
  if (const std::optional<int64_t> units = ParseDecimal(digits)) return machine.Int(*units);
  // With zeros for its digits, a number is in range.
  std::ranges::replace_if(digits, absl::ascii_isdigit, '0');
  return Value::Failed(ParseDecimal(digits) ? Failure::kOverflow : Failure::kBadArgument);
}

constexpr std::string_view kOnDecimals = "decimal -> decimal -> decimal";
constexpr std::string_view kToPlaces = "int -> decimal -> decimal";
constexpr std::array kDecimals{
    Row<AddDecimals>("(+. a b)", kOnDecimals, kEveryday, "$0 + $1", "$r is $0 + $1", "The sum.",
                     kPartial | kCommutative),
    Row<SubtractDecimals>("(-. a b)", kOnDecimals, kEveryday, "$0 - $1", "$r is $0 - $1",
                          "The difference.", kPartial),
    Row<MultiplyDecimals>("(*. a b)", kOnDecimals, kEveryday, "$0 * $1", "$r is $0 * $1",
                          "The product. It overflows if it needs more than 8 places.",
                          kPartial | kCommutative),
    Row<DivideDecimals>(
        "(/. a b)", kOnDecimals, kUsual, "_divide($0, $1)", "decimal_quotient($0, $1, $r)",
        "The quotient, rounded to 8 places as by `round`. Fails if b is 0.", kPartial),
    Row<AbsoluteDecimal>("(abs. d)", "decimal -> decimal", kRare, "abs($0)", "$r is abs($0)",
                         "d without its sign.", kPartial),
    Row<SumDecimals>("(sum. ds)", "[decimal] -> decimal", kEveryday, "sum($0, Decimal(0))",
                     "sum_list($0, $r)", "The sum of a list.", kPartial),
    Row<ToDecimal>("(decimal n)", "int -> decimal", kEveryday, "Decimal($0)", "$r = $0",
                   "The same number.", kPartial),
    Row<Floor>("(floor d)", "decimal -> int", kUsual, "floor($0)", "$r is floor($0)",
               "The greatest integer that is not above d."),
    Row<Round<Rounding::kHalfAway>>(
        "(round k d)", kToPlaces, kEveryday, "_round($0, $1, ROUND_HALF_UP)",
        "to_places(round, $0, $1, $r)",
        "d to k places, with a half going away from 0. Fails unless k is from 0 to 8.", kPartial),
    Row<Round<Rounding::kHalfEven>>("(round-even k d)", kToPlaces, kRare,
                                    "_round($0, $1, ROUND_HALF_EVEN)", "to_even_places($0, $1, $r)",
                                    "As `round`, with a half going to the even digit.", kPartial),
    Row<Round<Rounding::kDown>>("(round-down k d)", kToPlaces, kRare, "_round($0, $1, ROUND_FLOOR)",
                                "to_places(floor, $0, $1, $r)", "As `round`, but never above d.",
                                kPartial),
    Row<Round<Rounding::kUp>>("(round-up k d)", kToPlaces, kRare, "_round($0, $1, ROUND_CEILING)",
                              "to_places(ceiling, $0, $1, $r)", "As `round`, but never below d.",
                              kPartial),
    Row<RoundTo<Rounding::kHalfAway>>("(round-to step d)", kOnDecimals, kUsual,
                                      "_round_to($0, $1, ROUND_HALF_UP)",
                                      "to_multiple(round, $0, $1, $r)",
                                      "The nearest multiple of step, with a half going away from "
                                      "0. Fails unless step is positive.",
                                      kPartial),
    Row<RoundTo<Rounding::kDown>>(
        "(round-down-to step d)", kOnDecimals, kRare, "_round_to($0, $1, ROUND_FLOOR)",
        "to_multiple(floor, $0, $1, $r)", "As `round-to`, but never above d.", kPartial),
    Row<RoundTo<Rounding::kUp>>(
        "(round-up-to step d)", kOnDecimals, kRare, "_round_to($0, $1, ROUND_CEILING)",
        "to_multiple(ceiling, $0, $1, $r)", "As `round-to`, but never below d.", kPartial),
    Row<ShowDecimal>("(show-decimal k d)", "int -> decimal -> str", kUsual, "_show_decimal($0, $1)",
                     "decimal_text($0, $1, $r)", "(round k d), written with exactly k places.",
                     kPartial),
    Row<DecimalOfText>("(parse-decimal s)", "str -> decimal", kUsual, "_parse_decimal($0)",
                       "parse_decimal($0, $r)",
                       "The number that s spells. Fails unless s is as for `parse-int`, with an "
                       "optional point between digits.",
                       kPartial),
};

}  // namespace

std::span<const Builtin> Decimals() { return kDecimals; }

}  // namespace levin::builtins
