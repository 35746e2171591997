#include "interpreter/datetime.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/time/civil_time.h"
#include "interpreter/regex.h"

namespace levin {
namespace {

constexpr absl::CivilSecond kEpoch(1970, 1, 1);
constexpr auto kMonthNames =
    std::to_array<const char*>({"January", "February", "March", "April", "May", "June", "July",
                                "August", "September", "October", "November", "December"});
constexpr auto kDayNames = std::to_array<const char*>(
    {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"});

// The exports' helpers have the same layouts and patterns.
constexpr std::u32string_view kUsualDates =
    U"%Y-%m-%d|%Y/%m/%d|%Y.%m.%d|%d %b %y|%b %d %y|%Y %b %d|%b %Y";
constexpr std::u32string_view kUsualTimes = U"%H:%M:%S %p|%H:%M:%S|%H:%M %p|%H:%M|%H %p";

// Each has one group. Empty for an unknown directive.
std::u32string_view PatternOfDirective(char32_t letter) {
  switch (letter) {
    case U'Y':
      return U"([0-9]{4})";
    case U'y':
      return U"([0-9]{4}|[0-9]{2}(?!:[0-9]))";
    case U'm':
    case U'H':
      return U"([0-9]{1,2})";
    case U'd':
      return U"([0-9]{1,2})(?:st|nd|rd|th)?";
    case U'j':
      return U"([0-9]{1,3})";
    case U'M':
    case U'S':
      return U"([0-9]{2})";
    case U'b':
      return U"(?<![a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
             U"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?![a-z])";
    case U'p':
      return UR"(([ap])\.?m(?![a-z]))";
    default:
      return U"";
  }
}

// What the directives of some layouts matched.
class DateFields {
 public:
  explicit DateFields(Machine& machine) : machine_(machine) {}

  // Takes in the first of `layouts` that matches.
  bool Find(std::u32string_view layouts, std::u32string_view text) {
    while (!layouts.empty()) {
      const size_t end = std::min(layouts.find(U'|'), layouts.size());
      if (FindOne(layouts.substr(0, end), text)) return true;
      layouts.remove_prefix(std::min(end + 1, layouts.size()));
    }
    return false;
  }
  bool has_time() const { return has_time_; }

  // Nothing if there is no such day or time.
  std::optional<int64_t> Seconds() const {
    if (half_of_day_ && (hour_ < 1 || hour_ > 12)) return std::nullopt;
    const int hour = half_of_day_ ? (hour_ % 12) + (12 * *half_of_day_) : hour_;
    const absl::CivilSecond time(year_, month_, day_ + day_of_year_ - 1, hour, minute_, second_);
    const bool is_as_written =
        time.year() == year_ && time.hour() == hour && time.minute() == minute_ && hour < 24 &&
        (day_of_year_ != 1 || (time.month() == month_ && time.day() == day_));
    return is_as_written && IsDatetime(time - kEpoch) ? std::optional(time - kEpoch) : std::nullopt;
  }

 private:
  bool FindOne(std::u32string_view layout, std::u32string_view text) {
    std::u32string pattern = U"(?i)(?<![0-9])";
    std::u32string letters;
    for (size_t i = 0; i < layout.size(); ++i) {
      if (layout[i] == U'%' && i + 1 < layout.size() &&
          !PatternOfDirective(layout[i + 1]).empty()) {
        letters += layout[++i];
        pattern += PatternOfDirective(letters.back());
      } else {
        // A blank stands for a few marks, or for none unless digits would meet.
        pattern +=
            layout[i] == U' ' ? UR"((?!(?<=[0-9])[0-9])\W{0,3})" : EscapeRegex(layout.substr(i, 1));
      }
    }
    machine_.Touch(pattern.size());
    const std::shared_ptr<const Regex> regex = Regex::Compile(pattern + U"(?![0-9])");
    const Regex::Match match = regex == nullptr ? Regex::Match() : regex->First(machine_, text);
    for (size_t i = 1; i < match.size(); ++i)
      Set(letters[i - 1], std::string(match[i].begin(), match[i].end()));
    return !match.empty();
  }

  void Set(char32_t letter, const std::string& written) {
    // As POSIX has it, two digits are a year from 1969 to 2068.
    constexpr int kPivot = 69;
    const int number = absl::ascii_isdigit(written[0]) ? std::stoi(written) : 0;
    const auto is_written = [&](const char* name) {
      return absl::StartsWithIgnoreCase(name, written);
    };
    switch (letter) {
      case U'Y':
      case U'y':
        year_ = written.size() > 2 ? number : 1900 + kPivot + ((number + 100 - kPivot) % 100);
        break;
      case U'm':
        month_ = number;
        break;
      case U'b':
        month_ = 1 + static_cast<int>(std::ranges::find_if(kMonthNames, is_written) -
                                      kMonthNames.begin());
        break;
      case U'd':
        day_ = number;
        break;
      case U'j':
        day_of_year_ = number;
        break;
      case U'H':
        hour_ = number;
        has_time_ = true;
        break;
      case U'M':
        minute_ = number;
        break;
      case U'S':
        second_ = number;
        break;
      default:
        half_of_day_ = is_written("pm") ? 1 : 0;
    }
  }

  Machine& machine_;
  int year_ = 1900;
  int month_ = 1;
  int day_ = 1;
  int day_of_year_ = 1;
  int hour_ = 0;
  int minute_ = 0;
  int second_ = 0;
  std::optional<int> half_of_day_;
  bool has_time_ = false;
};

std::string_view OrdinalEnding(int day) {
  constexpr auto kEndings = std::to_array<std::string_view>({"th", "st", "nd", "rd"});
  return kEndings[day / 10 == 1 || day % 10 > 3 ? 0 : day % 10];
}

// Empty for an unknown directive.
std::string FormatDirective(char32_t letter, bool padded, absl::CivilSecond time) {
  const auto number = [&](int64_t value, int width) {
    return fmt::format("{:0{}}", value, padded ? width : 1);
  };
  const auto weekday = static_cast<int>(absl::GetWeekday(time));
  // A week belongs to the year of its Thursday.
  const absl::CivilDay thursday = absl::CivilDay(time) + (3 - weekday);
  switch (letter) {
    case U'Y':
      return number(time.year(), 4);
    case U'y':
      return number(time.year() % 100, 2);
    case U'G':
      return number(thursday.year(), 4);
    case U'q':
      return number((time.month() + 2) / 3, 1);
    case U'm':
      return number(time.month(), 2);
    case U'B':
      return kMonthNames[time.month() - 1];
    case U'b':
      return {kMonthNames[time.month() - 1], 3};
    case U'V':
      return number((absl::GetYearDay(thursday) + 6) / 7, 2);
    case U'j':
      return number(absl::GetYearDay(time), 3);
    case U'd':
      return number(time.day(), 2);
    case U'o':
      return fmt::format("{}{}", time.day(), OrdinalEnding(time.day()));
    case U'A':
      return kDayNames[weekday];
    case U'a':
      return {kDayNames[weekday], 3};
    case U'H':
      return number(time.hour(), 2);
    case U'I':
      return number(((time.hour() + 11) % 12) + 1, 2);
    case U'M':
      return number(time.minute(), 2);
    case U'S':
      return number(time.second(), 2);
    case U'p':
      return time.hour() < 12 ? "AM" : "PM";
    case U'P':
      return time.hour() < 12 ? "am" : "pm";
    case U'%':
      return "%";
    default:
      return "";
  }
}

}  // namespace

bool IsDatetime(int64_t seconds) {
  return seconds >= absl::CivilSecond(1000, 1, 1) - kEpoch &&
         seconds < absl::CivilSecond(10'000, 1, 1) - kEpoch;
}

std::optional<int64_t> ParseIsoDatetime(std::string_view text) {
  absl::CivilSecond time;
  if (!absl::ParseLenientCivilTime({text.data(), text.size()}, &time) || time.year() < 1000 ||
      time.year() > 9999)
    return std::nullopt;
  const bool is_plain =
      text == absl::FormatCivilTime(time) || text == absl::FormatCivilTime(absl::CivilDay(time));
  return is_plain ? std::optional(time - kEpoch) : std::nullopt;
}

std::string FormatIsoDatetime(int64_t seconds) { return absl::FormatCivilTime(kEpoch + seconds); }

std::optional<int64_t> FindDate(Machine& machine, std::u32string_view layouts,
                                std::u32string_view text) {
  DateFields fields(machine);
  if (!fields.Find(layouts, text) && !fields.Find(kUsualDates, text)) return std::nullopt;
  // Each of the usual times has a colon, or "am" or "pm".
  if (!fields.has_time() && text.find_first_of(U":mM") != std::u32string_view::npos)
    fields.Find(kUsualTimes, text);
  return fields.Seconds();
}

std::optional<int64_t> FindTime(Machine& machine, std::u32string_view layouts,
                                std::u32string_view text) {
  DateFields fields(machine);
  return fields.Find(layouts, text) || fields.Find(kUsualTimes, text) ? fields.Seconds()
                                                                      : std::nullopt;
}

std::optional<std::u32string> FormatDatetime(std::u32string_view format, int64_t seconds) {
  std::u32string text;
  for (size_t i = 0; i < format.size(); ++i) {
    if (format[i] != U'%') {
      text += format[i];
      continue;
    }
    const bool padded = !format.substr(i).starts_with(U"%-");
    i += padded ? 1 : 2;
    const std::string field =
        i < format.size() ? FormatDirective(format[i], padded, kEpoch + seconds) : "";
    if (field.empty()) return std::nullopt;
    text.append(field.begin(), field.end());
  }
  return text;
}

}  // namespace levin
