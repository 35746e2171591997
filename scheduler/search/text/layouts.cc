// Working out how a column writes its dates.
#include <algorithm>
#include <array>

#include "scheduler/search/text/dates.h"
#include "scheduler/search/text/tokens.h"

namespace levin::search {
namespace {

// The ways in which the numerals of `text` could be a date, with the month before the day in each
// pair of them.
std::vector<std::u32string> LayoutsOf(std::u32string_view text) {
  constexpr size_t kLongestGap = 6;
  std::vector<std::u32string_view> numerals = TokensOf(text);
  std::erase_if(numerals, [](std::u32string_view token) { return !IsDigitCharacter(token[0]); });
  std::vector<std::u32string> layouts;
  const auto add = [&](size_t first, std::u32string_view letters) {
    std::u32string layout;
    for (size_t i = 0; i < letters.size(); ++i) {
      const std::u32string_view gap =
          i == 0 ? U""
                 : std::u32string_view(numerals[first + i - 1].end(), numerals[first + i].begin());
      if (gap.size() > kLongestGap || gap.find_first_of(U"%|:") != std::u32string_view::npos)
        return;
      layout.append(gap).append({U'%', letters[i]});
    }
    layouts.push_back(layout);
  };
  for (size_t i = 0; i + 3 <= numerals.size() && layouts.empty(); ++i) {
    if (numerals[i + 1].size() > 2) continue;
    if (numerals[i].size() == 4 && numerals[i + 2].size() <= 2) add(i, U"Ymd");
    if (numerals[i].size() > 2 || numerals[i + 2].size() % 2 != 0) continue;
    add(i, U"mdy");
    add(i, U"dmy");
  }
  if (numerals.size() == 2 && numerals[0].size() == 4)
    add(0, numerals[1].size() == 2 ? U"Ym" : U"Yj");
  if (numerals.size() == 1 && numerals[0].size() == 8) layouts = {U"%m%d%Y", U"%d%m%Y", U"%Y%m%d"};
  return layouts;
}

class LayoutSearch {
 public:
  LayoutSearch(Sheet& sheet, const Recipe* input) : sheet_(sheet), input_(input) {}

  // Where no row of the column tells them apart, the day goes before the month if `day_first`.
  const Recipe* Run(std::optional<bool> day_first) {
    constexpr size_t kMostLayouts = 6;
    std::u32string layouts;
    size_t count = 0;
    const Recipe* date = Read(layouts);
    for (const size_t row : sheet_.rows()) {
      if (!sheet_.At(date, row).failed()) continue;
      if (sheet_.split().meter().exhausted()) return nullptr;
      const std::u32string layout = count < kMostLayouts ? Choose(row, day_first) : U"";
      if (layout.empty() && row < sheet_.split().table().rows()) return nullptr;
      if (layout.empty()) continue;
      layouts.append(count++ == 0 ? U"" : U"|").append(layout);
      date = Read(layouts);
    }
    return sheet_.NeverFails(date) ? date : nullptr;
  }
  bool had_to_guess() const { return had_to_guess_; }

 private:
  const Recipe* Read(std::u32string_view layouts) {
    return sheet_.Call("parse-date", {sheet_.Text(layouts), input_});
  }

  // The layout for this row that reads the most of the column. Empty if none reads the row.
  std::u32string Choose(size_t row, std::optional<bool> day_first) {
    std::vector<std::pair<std::u32string, const Recipe*>> left;
    for (const std::u32string& layout : LayoutsOf(sheet_.Characters(sheet_.At(input_, row)))) {
      if (const Recipe* date = Read(layout); !sheet_.At(date, row).failed())
        left.emplace_back(layout, date);
    }
    const StepMeter::Allowance allowance(sheet_.split().meter(), 0.3);
    const Rows labelled = sheet_.split().goal().rows;
    for (size_t other = 0;
         other < sheet_.row_end() && left.size() > 1 && !sheet_.split().meter().exhausted();
         ++other) {
      if (other < sheet_.split().table().rows() && ((labelled >> other) & 1) == 0) continue;
      const auto fails = [&](const auto& reading) {
        return sheet_.At(reading.second, other).failed();
      };
      auto kept = left;
      std::erase_if(kept, fails);
      if (!kept.empty() && !sheet_.split().meter().exhausted()) left = std::move(kept);
    }
    if (left.size() < 2) return left.empty() ? U"" : left[0].first;
    had_to_guess_ = true;
    // Those who write full stops mostly put the day first.
    return left[day_first.value_or(left[0].first.find(U'.') != std::u32string::npos) ? 1 : 0].first;
  }

  Sheet& sheet_;
  const Recipe* input_;
  bool had_to_guess_ = false;
};

// Adds the ways to read the first date or time in a text.
void ReadFirst(Sheet& sheet, const Recipe* text, Recipes& times) {
  LayoutSearch search(sheet, text);
  const Recipe* date = search.Run(std::nullopt);
  Recipes dates = {date};
  if (date != nullptr && search.had_to_guess()) dates = {date, search.Run(true), search.Run(false)};
  // Attempts differ in which comes first. If several fit, they are rivals, and the user is asked.
  std::ranges::rotate(
      dates,
      dates.begin() + static_cast<ptrdiff_t>(sheet.split().table().context().seed % dates.size()));
  dates.push_back(sheet.Call("parse-time", {sheet.Text(U""), text}));
  // Among other numerals, as in a phone number, one is seldom a time.
  const Recipe* numerals = sheet.Call("matches", {sheet.Text(UR"(\d+)"), text});
  if (sheet.split().EveryRow([&](size_t row) { return sheet.At(numerals, row).size() == 1; }))
    dates.push_back(sheet.Call("parse-time", {sheet.Text(U"%H%M"), text}));
  std::ranges::copy_if(dates, std::back_inserter(times),
                       [&](const Recipe* time) { return sheet.NeverFails(time); });
}

// A day or a month without its year, or null.
const Recipe* ReadWithoutYear(Sheet& sheet, const Recipe* text) {
  const auto is_short = [&](size_t row) { return sheet.At(text, row).size() <= 2; };
  for (const std::u32string_view layout : {U"%b %d", U"%d %b", U"%b", U"%m"}) {
    if (layout == U"%m" && !sheet.split().EveryRow(is_short)) break;
    const Recipe* date = sheet.Call("parse-date", {sheet.Text(layout), text});
    if (sheet.NeverFails(date)) return date;
  }
  return nullptr;
}

}  // namespace

Recipes ReadDatetimes(Sheet& sheet) {
  Recipes times = sheet.Inputs(Type::Datetime());
  Split& split = sheet.split();
  for (const Recipe* input : sheet.Inputs(Type::Str())) {
    const size_t known = times.size();
    const auto has_digit = [&](size_t row) {
      return std::ranges::any_of(sheet.At(input, row), IsDigitCharacter, &Value::AsChar);
    };
    if (split.EveryRow(has_digit)) ReadFirst(sheet, input, times);
    if (times.size() == known) {
      if (const Recipe* date = ReadWithoutYear(sheet, input)) times.push_back(date);
      continue;
    }
    // A cell may have both ends of a period.
    for (const std::u32string_view pattern :
         {UR"(\d+[-/.]\d+[-/.]\d+)", UR"(\w+ \w+,? \d{4})", UR"(\d+:\S+ ?\w*)"}) {
      const Recipe* all = sheet.Call("matches", {sheet.Text(pattern), input});
      if (split.EveryRow([&](size_t row) { return sheet.At(all, row).size() > 1; }))
        ReadFirst(sheet, sheet.Item(-1, all), times);
    }
  }
  return times;
}

}  // namespace levin::search
