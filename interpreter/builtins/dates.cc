// The built-ins for dates and times.
#include "absl/time/civil_time.h"
#include "interpreter/builtins/tables.h"
#include "interpreter/datetime.h"
#include "interpreter/regex.h"

namespace levin::builtins {
namespace {

constexpr Value kNoSuchDate = Value::Failed(Failure::kBadArgument);

template <auto kFind>
Value ParseDatetime(Machine& machine, Value layouts, Value text) {
  const std::optional<int64_t> seconds = kFind(machine, ToUtf32(layouts), ToUtf32(text));
  if (!machine.Spend(1)) return machine.GiveUp();
  return seconds ? Value::Small(*seconds) : kNoSuchDate;
}

Value FormatDate(Machine& machine, Value format, Value time) {
  if (!machine.Spend(8 + (4 * format.size()))) return machine.GiveUp();
  const std::optional<std::u32string> text = FormatDatetime(ToUtf32(format), time.AsInt());
  return text ? BuildText(machine, *text) : kNoSuchDate;
}

template <int64_t kUnit>
Value AddTime(Machine& /*machine*/, Value count, Value time) {
  int64_t seconds = 0;
  if (__builtin_mul_overflow(count.AsInt(), kUnit, &seconds) ||
      __builtin_add_overflow(seconds, time.AsInt(), &seconds) || !IsDatetime(seconds))
    return Value::Failed(Failure::kOverflow);
  return Value::Small(seconds);
}

Value FloorMinutes(Machine& /*machine*/, Value minutes, Value time) {
  if (minutes.AsInt() < 1) return kNoSuchDate;
  const int64_t of_day = TimeOfDay(time.AsInt());
  const int64_t kept = of_day / kSecondsPerMinute / minutes.AsInt() * minutes.AsInt();
  return Value::Small(time.AsInt() - of_day + (kept * kSecondsPerMinute));
}

absl::CivilSecond CivilOf(Value time) { return absl::CivilSecond() + time.AsInt(); }

template <auto kField>
Value FieldOfDate(Machine& /*machine*/, Value time) {
  return Value::Small((CivilOf(time).*kField)());
}

Value WeekdayOf(Machine& /*machine*/, Value time) {
  return Value::Small(static_cast<int>(absl::GetWeekday(CivilOf(time))));
}

Value DaysBetween(Machine& /*machine*/, Value from, Value to) {
  return Value::Small(absl::CivilDay(CivilOf(to)) - absl::CivilDay(CivilOf(from)));
}

// The inputs show which layouts there are, and leave little to choose.
double LayoutBits(Value layouts) {
  return layouts.empty()
             ? 1
             : 2 + static_cast<double>(std::ranges::count(layouts, U'|', &Value::AsChar));
}

double DateFormatBits(Value format) {
  double bits = 0;
  for (size_t i = 0; i < format.size(); ++i) {
    const char32_t c = format[i].AsChar();
    if (c == U'%') i += i + 1 < format.size() && format[i + 1].AsChar() == U'-' ? 2 : 1;
    bits += c == U'%' || c >= U'A' || (c >= U'0' && c <= U'9') ? 3 : 1;
  }
  return bits;
}

constexpr std::string_view kReadsDate = "str -> str -> datetime";
constexpr std::string_view kMovesDate = "int -> datetime -> datetime";
constexpr std::string_view kOfDate = "datetime -> int";
using Civil = absl::CivilSecond;
constexpr std::array kDates{
    Row<ParseDatetime<FindDate>>(
        "(parse-date layouts s)", kReadsDate, kEveryday, "_parse_date($0, $1)",
        "find_date($0, $1, $r)",
        "The date in s, with its time if it has one: in one of those [layouts](language.md#dates), "
        "or else in one that cannot be mistaken. Fails if there is none.",
        kPartial)
        .In(LayoutBits),
    Row<ParseDatetime<FindTime>>("(parse-time layouts s)", kReadsDate, kEveryday,
                                 "_parse_time($0, $1)", "find_time($0, $1, $r)",
                                 "The same for a time of day, on 1 January 1900.", kPartial)
        .In(LayoutBits),
    Row<FormatDate>("(format-date f t)", "str -> datetime -> str", kEveryday,
                    "_format_date($0, $1)", "date_text($0, $1, $r)",
                    "t in the [format](language.md#dates) f, such as `%d %b %Y`.", kPartial)
        .In(DateFormatBits),
    Row<AddTime<kSecondsPerDay>>("(add-days n t)", kMovesDate, kEveryday, "timedelta(days=$0) + $1",
                                 "$r is $0 * 86400 + $1", "n days after t.", kPartial),
    Row<AddTime<kSecondsPerMinute>>("(add-minutes n t)", kMovesDate, kEveryday,
                                    "timedelta(minutes=$0) + $1", "$r is $0 * 60 + $1",
                                    "n minutes after t.", kPartial),
    Row<AddTime<1>>("(add-seconds n t)", kMovesDate, kUsual, "timedelta(seconds=$0) + $1",
                    "$r is $0 + $1", "n seconds after t.", kPartial),
    Row<FloorMinutes>("(floor-minutes n t)", kMovesDate, kEveryday, "_floor_minutes($0, $1)",
                      "floor_minutes($0, $1, $r)",
                      "The last time up to t that is a multiple of n minutes past midnight. Fails "
                      "unless n is positive.",
                      kPartial),
    Row<DaysBetween>("(days-between a b)", "datetime -> datetime -> int", kUsual,
                     "_days_between($0, $1)", "days_between($0, $1, $r)",
                     "How many days b's date is after a's."),
    Row<FieldOfDate<&Civil::year>>("(year-of t)", kOfDate, kUsual, "$0.year",
                                   "date_field('Y', $0, $r)", "The year."),
    Row<FieldOfDate<&Civil::month>>("(month-of t)", kOfDate, kUsual, "$0.month",
                                    "date_field(m, $0, $r)", "The month, from 1."),
    Row<FieldOfDate<&Civil::day>>("(day-of t)", kOfDate, kUsual, "$0.day", "date_field(d, $0, $r)",
                                  "The day of the month."),
    Row<WeekdayOf>("(weekday-of t)", kOfDate, kUsual, "$0.weekday()", "date_field(weekday, $0, $r)",
                   "The day of the week, from 0 for Monday."),
    Row<FieldOfDate<&Civil::hour>>("(hour-of t)", kOfDate, kUsual, "$0.hour",
                                   "date_field('H', $0, $r)", "The hour, from 0 to 23."),
    Row<FieldOfDate<&Civil::minute>>("(minute-of t)", kOfDate, kUsual, "$0.minute",
                                     "date_field('M', $0, $r)", "The minute of the hour."),
};

}  // namespace

std::span<const Builtin> Dates() { return kDates; }

}  // namespace levin::builtins
