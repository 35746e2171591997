// A datetime is held as the seconds since the start of 1970 on a civil calendar. It has no time
// zone, and names are English, so nothing here depends on the machine.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "interpreter/machine.h"

namespace levin {

inline constexpr int64_t kSecondsPerMinute = 60;
inline constexpr int64_t kSecondsPerDay = kSecondsPerMinute * 60 * 24;

// Whether it is in the years 1000 to 9999.
bool IsDatetime(int64_t seconds);

inline int64_t TimeOfDay(int64_t seconds) {
  return ((seconds % kSecondsPerDay) + kSecondsPerDay) % kSecondsPerDay;
}

// As in 2020-05-19T14:30:00. A date alone is read as its midnight.
std::optional<int64_t> ParseIsoDatetime(std::string_view text);
std::string FormatIsoDatetime(int64_t seconds);

// The first date in `text`, with its time if it has one, and the first time, on 1 January 1900.
// `layouts`, with bars between them, are tried before the usual ones, and the first that matches
// decides. docs/language.md lists the directives.
std::optional<int64_t> FindDate(Machine& machine, std::u32string_view layouts,
                                std::u32string_view text);
std::optional<int64_t> FindTime(Machine& machine, std::u32string_view layouts,
                                std::u32string_view text);

// Nothing if `format` has an unknown directive.
std::optional<std::u32string> FormatDatetime(std::u32string_view format, int64_t seconds);

}  // namespace levin
