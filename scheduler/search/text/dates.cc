#include "scheduler/search/text/dates.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "interpreter/datetime.h"
#include "scheduler/search/text/tokens.h"

namespace levin::search {
namespace {

// Of those that give the same text, the first is taken.
constexpr auto kDateDirectives = std::to_array<std::u32string_view>(
    {U"%Y", U"%b", U"%B", U"%a", U"%A", U"%o", U"%m", U"%d", U"%-m", U"%-d", U"%y", U"%q", U"%V",
     U"%-V", U"%j", U"%-j", U"%G"});
constexpr auto kHourDirectives = std::to_array<std::u32string_view>({U"%H", U"%-H"});
constexpr auto kTimeDirectives =
    std::to_array<std::u32string_view>({U"%-I", U"%I", U"%M", U"%-M", U"%S", U"%p", U"%P"});

// An hour that an output shows, and as many of its minutes and seconds as follow.
using Reading = std::vector<int64_t>;

std::vector<Reading> ReadingsOf(std::u32string_view text) {
  std::vector<Reading> readings;
  std::u32string_view previous;
  for (const std::u32string_view token : TokensOf(text)) {
    if (IsDigitCharacter(token[0]) && token.size() <= 2) {
      if (previous != U":" || readings.empty()) readings.emplace_back();
      readings.back().push_back(std::stoi(std::string(token.begin(), token.end())));
    }
    previous = token;
  }
  return readings;
}

bool Shows(const Reading& reading, int64_t seconds) {
  const int64_t minutes = TimeOfDay(seconds) / kSecondsPerMinute;
  return (reading[0] == minutes / 60 || reading[0] == (((minutes / 60) + 11) % 12) + 1) &&
         (reading.size() < 2 || reading[1] == minutes % 60) &&
         (reading.size() < 3 || reading[2] == TimeOfDay(seconds) % kSecondsPerMinute);
}

// The day is cut into periods of `step` minutes, which start `early` before the multiples of that.
struct Period {
  int64_t step;
  int64_t early;
};

std::vector<Period> UsualPeriods() {
  std::vector<Period> periods;
  for (const int64_t step : {60, 30, 15, 10, 5, 20, 120, 90, 180, 240, 360, 45}) {
    periods.push_back({step, 0});
    for (int64_t early = 30; early < step; early += 30) periods.push_back({step, early});
    // These round to the nearest multiple, and up.
    if (step % 60 != 0 && step % 2 == 0) periods.push_back({step, step / 2});
    periods.push_back({step, step - 1});
  }
  return periods;
}

}  // namespace

DateFormats::DateFormats(Sheet& sheet) : sheet_(sheet), split_(sheet.split()) {
  for (const Recipe* time : ReadDatetimes(sheet)) {
    Add(time);
    AddOtherDay(time);
    if (!split_.EveryRow(
            [&](size_t row) { return TimeOfDay(sheet_.At(time, row).AsInt()) == 0; })) {
      AddOtherHour(time);
      AddRounded(time);
    }
  }
  if (moments_.empty()) AddCounted();
}

// A whole number may count the seconds or minutes since midnight, or the seconds since 1970.
void DateFormats::AddCounted() {
  const auto shows_time = [&](size_t row) {
    const Recipe* output = sheet_.Text(sheet_.Characters(split_.output(row)));
    return !sheet_.At(sheet_.Call("parse-time", {sheet_.Text(U""), output}), row).failed();
  };
  if (!shows_time(split_.rows().front())) return;
  Recipes counts = sheet_.Inputs(Type::Int());
  for (const Recipe* text : sheet_.Inputs(Type::Str()))
    counts.push_back(sheet_.Call("parse-int", {text}));
  const Recipe* start = sheet_.Number(0, Type::Datetime());
  for (const Recipe* count : counts) {
    for (const std::string_view add : {"add-seconds", "add-minutes"})
      Add(sheet_.Call(add, {count, start}));
  }
}

void DateFormats::Add(const Recipe* time) {
  if (!sheet_.NeverFails(time)) return;
  Moment& moment = moments_.emplace_back(Moment{time, {}});
  const auto add = [&](std::span<const std::u32string_view> directives) {
    for (const std::u32string_view directive : directives)
      moment.fields.emplace_back(directive,
                                 sheet_.Call("format-date", {sheet_.Text(directive), time}));
  };
  const Recipe* source = time;
  while (source->arguments.size() == 2 && source->arguments[0]->literal &&
         source->function->builtin().notation == nullptr)
    source = source->arguments[1];
  const bool is_time_alone =
      source->function != nullptr && source->function->builtin_name() == "parse-time";
  if (!is_time_alone) add(kDateDirectives);
  if (!is_time_alone &&
      split_.EveryRow([&](size_t row) { return TimeOfDay(sheet_.At(source, row).AsInt()) == 0; }))
    return;
  // Hours that are said to be before or after noon are those of a 12-hour clock.
  const Recipe* output = sheet_.Text(sheet_.Characters(split_.output(split_.rows().front())));
  if (!sheet_.At(sheet_.Call("matches?", {sheet_.Text(UR"(\d ?[AaPp][Mm])"), output}), 0).AsBool())
    add(kHourDirectives);
  add(kTimeDirectives);
}

// The outputs may be dates that are all the same number of days later.
void DateFormats::AddOtherDay(const Recipe* time) {
  constexpr int64_t kMostDays = 366;
  const Recipe* layouts = time->arguments.empty() ? sheet_.Text(U"") : time->arguments[0];
  const size_t first = split_.rows().front();
  const Value shown = sheet_.At(
      sheet_.Call("parse-date", {layouts, sheet_.Text(sheet_.Characters(split_.output(first)))}),
      first);
  if (shown.failed() || split_.row_count() < 2) return;
  const auto day_of = [](Value value) {
    return (value.AsInt() - TimeOfDay(value.AsInt())) / kSecondsPerDay;
  };
  const int64_t days = day_of(shown) - day_of(sheet_.At(time, first));
  if (days != 0 && std::abs(days) <= kMostDays)
    Add(sheet_.Call("add-days", {sheet_.Number(days), time}));
}

// The outputs may be times of day that are all the same while later, as in another time zone.
void DateFormats::AddOtherHour(const Recipe* time) {
  const size_t first = split_.rows().front();
  const Recipe* output = sheet_.Text(sheet_.Characters(split_.output(first)));
  const Value shown = sheet_.At(sheet_.Call("parse-time", {sheet_.Text(U""), output}), first);
  if (shown.failed() || split_.row_count() < 2) return;
  const auto minute_of = [](Value value) { return TimeOfDay(value.AsInt()) / kSecondsPerMinute; };
  constexpr int64_t kDay = kSecondsPerDay / kSecondsPerMinute;
  const int64_t later = minute_of(shown) - minute_of(sheet_.At(time, first));
  // The shorter way round the clock.
  const int64_t minutes = ((later + kDay + (kDay / 2)) % kDay) - (kDay / 2);
  if (minutes != 0 && minutes % 15 == 0)
    Add(sheet_.Call("add-minutes", {sheet_.Number(minutes), time}));
}

// The outputs may show where the period that holds the time starts or ends.
void DateFormats::AddRounded(const Recipe* time) {
  constexpr size_t kMostRoundings = 8;
  std::vector<std::vector<Reading>> readings;
  for (const size_t row : split_.rows())
    readings.push_back(ReadingsOf(sheet_.Characters(split_.output(row))));
  // Which reading of each row shows the time, with its half of the day. Empty if some row has none.
  const auto places_of = [&](const Period& period, int64_t later) {
    std::vector<int64_t> places;
    for (size_t i = 0; i < readings.size(); ++i) {
      if (split_.meter().exhausted()) return std::vector<int64_t>();
      int64_t seconds =
          sheet_.At(time, split_.rows()[i]).AsInt() + (period.early * kSecondsPerMinute);
      seconds += later - (TimeOfDay(seconds) % (period.step * kSecondsPerMinute));
      const auto found = std::ranges::find_if(
          readings[i], [&](const Reading& reading) { return Shows(reading, seconds); });
      if (!split_.meter().Charge(4 + ((found - readings[i].begin()) / kItemsPerStep)) ||
          found == readings[i].end())
        return std::vector<int64_t>();
      places.push_back((2 * (found - readings[i].begin())) +
                       (2 * TimeOfDay(seconds) / kSecondsPerDay));
    }
    return places;
  };
  // For each period, the seconds past its multiple at which the outputs show something.
  std::vector<std::pair<Period, std::map<std::vector<int64_t>, int64_t>>> periods;
  for (const Period& period : UsualPeriods()) {
    const int64_t start = -period.early * kSecondsPerMinute;
    const int64_t end = start + (period.step * kSecondsPerMinute);
    auto& shown = periods.emplace_back(period, std::map<std::vector<int64_t>, int64_t>()).second;
    for (const int64_t later : {start, end, end - kSecondsPerMinute, end - 1, int64_t{0}})
      shown.emplace(places_of(period, later), later);
    shown.erase(std::vector<int64_t>());
  }
  // Both ends of one period are likelier than an end of each of two.
  std::ranges::stable_sort(periods, std::greater(),
                           [](const auto& period) { return period.second.size(); });
  std::set<std::vector<int64_t>> explained;
  const auto moved = [&](int64_t seconds, const Recipe* from) {
    if (seconds % kSecondsPerMinute != 0)
      return sheet_.Call("add-seconds", {sheet_.Number(seconds), from});
    return seconds == 0
               ? from
               : sheet_.Call("add-minutes", {sheet_.Number(seconds / kSecondsPerMinute), from});
  };
  for (const auto& [period, shown] : periods) {
    for (const auto& [places, later] : shown) {
      if (explained.size() == kMostRoundings || !explained.insert(places).second) continue;
      Add(moved(later,
                sheet_.Call("floor-minutes", {sheet_.Number(period.step),
                                              moved(period.early * kSecondsPerMinute, time)})));
    }
  }
}

void DateFormats::Extend(const Moment& moment, const std::u32string& format,
                         const std::vector<Value>& rests, Recipes& found) {
  constexpr size_t kMostFormats = 200;
  constexpr size_t kLongestFormat = 60;
  if (found.size() > kMostFormats || format.size() > kLongestFormat || !split_.meter().Charge(20))
    return;
  const auto go_on = [&](std::u32string_view written, const auto& length_on) {
    std::vector<Value> next = rests;
    for (const size_t row : split_.rows()) next[row] = rests[row].From(length_on(row));
    const std::u32string longer = format + std::u32string(written);
    if (longer.find(U'%') != std::u32string::npos)
      found.push_back(sheet_.Call("format-date", {sheet_.Text(longer), moment.time}));
    Extend(moment, longer, next, found);
  };
  // Where the examples do not show whether a number is padded, it is like those before it.
  const bool shuns_padding = format.find(U"%-") != std::u32string::npos &&
                             format.find(U'H') == std::u32string::npos &&
                             format.find(U'I') == std::u32string::npos;
  std::map<size_t, std::pair<std::u32string_view, const Recipe*>> by_length;
  for (const auto& field : moment.fields) {
    if (!sheet_.Fits(field.second, rests)) continue;
    size_t length = 0;
    for (const size_t row : split_.rows()) length += sheet_.At(field.second, row).size();
    auto& chosen = by_length.try_emplace(length, field).first->second;
    if (shuns_padding && field.first == U"%-" + std::u32string(chosen.first.substr(1)))
      chosen = field;
  }
  for (const auto& [length, field] : by_length)
    go_on(field.first, [&](size_t row) { return sheet_.At(field.second, row).size(); });

  const Value first = rests[split_.rows().front()];
  if (first.empty() || first[0].AsChar() == U'%' ||
      (!by_length.empty() && split_.row_count() < 3) || !split_.EveryRow([&](size_t row) {
        return !rests[row].empty() && Equal(rests[row][0], first[0]);
      }))
    return;
  const char32_t shared = first[0].AsChar();
  if (by_length.empty() || !IsDigitCharacter(shared)) go_on({&shared, 1}, [](size_t) { return 1; });
}

Recipes DateFormats::At(Rests rests) {
  Recipes found;
  for (const Moment& moment : moments_) Extend(moment, U"", {rests.begin(), rests.end()}, found);
  std::erase_if(found, [&](const Recipe* text) { return !sheet_.Fits(text, rests); });
  return found;
}

}  // namespace levin::search
