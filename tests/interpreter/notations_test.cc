// The built-ins that take a pattern, a layout or a format.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "interpreter/datetime.h"
#include "interpreter/regex.h"
#include "tests/interpreter/programs.h"

namespace levin {
namespace {

std::string DateIn(std::string_view text, std::string_view layouts = "") {
  return ValueOf(
      fmt::format(R"((format-date "%Y-%m-%d %H:%M" (parse-date "{}" "{}")))", layouts, text));
}

TEST(Patterns, GiveMatchesOrTheirGroup) {
  EXPECT_EQ(ValueOf(R"((matches "\\w+" "Zoë, 12b"))"), R"((list "Zoë" "12b"))");
  EXPECT_EQ(ValueOf(R"((matches "<(.*?)>" "<a> <>"))"), R"((list "a" ""))");
  EXPECT_EQ(ValueOf(R"x((replace-matches "\\B([A-Z])" "_\\1" "MaxXRate"))x"), R"("Max_X_Rate")");
  for (const std::string_view pattern : {"(", "(a)(b)"})
    EXPECT_TRUE(ValueOf(fmt::format(R"((matches? "{}" "ab"))", pattern)).starts_with("fails"));
}

TEST(Patterns, PayForBacktracking) {
  Machine machine(16);
  machine.Refuel(10'000);
  EXPECT_TRUE(Regex::Compile(U"(a+)+$")->First(machine, std::u32string(60, U'a') + U"b").empty());
  EXPECT_LT(machine.fuel(), 0);
}

TEST(Dates, AreFoundInTheUsualSpellings) {
  for (const std::string_view text :
       {"2020-09-03", "3rd Sept. 2020", "due SEPTEMBER 3, 20!", "03Sep2020"})
    EXPECT_EQ(DateIn(text), R"("2020-09-03 00:00")") << text;
  EXPECT_EQ(DateIn("12:05 am on 1 May 69"), R"("1969-05-01 00:05")");
  EXPECT_EQ(DateIn("5/6/2020 2pm", "%d/%m/%y"), R"("2020-06-05 14:00")");
}

TEST(Dates, AreNeitherGuessedNorMended) {
  for (const std::string_view text :
       {"5/6/2020", "29 Feb 1900", "2020-13-01", "2020-01-01 24:00", "marketing 2020"})
    EXPECT_TRUE(DateIn(text).starts_with("fails")) << text;
}

TEST(Dates, ComeBackFromTheirOwnFormats) {
  Random random(1);
  Machine machine(16);
  machine.Refuel(INT32_MAX);
  for (int round = 0; round < 300; ++round) {
    const int64_t seconds =
        static_cast<int64_t>(random.Below(uint64_t{1} << 36)) - (int64_t{1} << 34);
    for (const std::u32string_view format : {U"%A %o %B %Y, %-I:%M:%S %P", U"%Y/%-m/%-d %H:%M:%S"})
      EXPECT_EQ(FindDate(machine, U"", FormatDatetime(format, seconds).value_or(U"")), seconds);
    EXPECT_EQ(ParseIsoDatetime(FormatIsoDatetime(seconds)), seconds);
  }
}

TEST(NumbersInText, AreReadAndWrittenAsPeopleDo) {
  EXPECT_EQ(ValueOf(R"((parse-number ",." "USD -$1,234.50 due"))"), "-1234.5");
  EXPECT_EQ(ValueOf(R"x((parse-number ".," "(1.234,5)"))x"), "-1234.5");
  EXPECT_EQ(ValueOf(R"((parse-number ",." "room B-12"))"), "12.0");
  EXPECT_EQ(ValueOf(R"((format-number "#,##0.00" 1234567.005))"), R"("1,234,567.01")");
  EXPECT_EQ(ValueOf(R"((format-number "000.##" -7.0))"), R"("-007")");
  EXPECT_EQ(ValueOf(R"((format-number "0.0" -0.01))"), R"("0.0")");
}

}  // namespace
}  // namespace levin
