#include <gtest/gtest.h>

#include <bit>

#include "tests/scheduler/search/searching.h"

namespace levin {
namespace {

struct ColumnCase {
  const char* name;
  const char* rule;
  std::vector<std::pair<std::string, std::string>> examples;
  // The search sees only their inputs.
  std::vector<std::pair<std::string, std::string>> others;
};

class TextColumn : public testing::TestWithParam<ColumnCase> {};

TEST_P(TextColumn, IsFilledFromAFewExamples) {
  const auto& [name, rule, examples, others] = GetParam();
  const Vocabulary vocabulary = StandardLibrary();
  Task task{.type = ParseType("str -> str"), .examples = {}, .constants = {}, .sketch = {}};
  Task rest = task;
  std::vector<std::vector<Datum>> inputs;
  for (const auto& [input, output] : examples)
    task.examples.push_back({{Datum::Text(input)}, Datum::Text(output)});
  for (const auto& [input, output] : others) {
    rest.examples.push_back({{Datum::Text(input)}, Datum::Text(output)});
    inputs.push_back({Datum::Text(input)});
  }
  task.unlabelled = MakeUnlabelled(inputs, task.type);
  const Swept found = SweepTask(task, vocabulary, 23);
  EXPECT_TRUE(Fits(task, found.program) && Fits(rest, found.program))
      << Print(found.program, {}, task.type);
  EXPECT_GT(found.rules.at(std::countr_zero(RuleNamed(rule))).goals_met, 0);
}

INSTANTIATE_TEST_SUITE_P(
    Search, TextColumn,
    testing::Values(
        ColumnCase{"Token",
                   "text",
                   {{"bay 12 row 407x", "407"}, {"7/3310 east", "3310"}, {"lot5,bin62.", "62"}},
                   {{"a1b2", "2"}}},
        ColumnCase{"Context",
                   "text",
                   {{"n=4 id=k7-x; id2=9", "K7-X"},
                    {"a b c id=m; z=1", "M"},
                    {"q=2;r=1 id=p 3; w=5;", "P 3"}},
                   {{"x=1 y=2 z=3 id=a-b; c", "A-B"}}},
        ColumnCase{"Replacement",
                   "text",
                   {{"maxRowCount", "max-row-count"}, {"isOpen", "is-open"}, {"top", "top"}},
                   {{"aBigRedBus", "a-big-red-bus"}}},
        ColumnCase{"SpellingsWithoutExamples",
                   "text",
                   {{"3 May 2021", "Mon 03/05/21"}, {"2019-11-20", "Wed 20/11/19"}},
                   {{"July 4th, 1976", "Sun 04/07/76"}, {"12/25/2020", "Fri 25/12/20"}}},
        ColumnCase{"DayFirstFromTheColumn",
                   "text",
                   {{"4/4/2021", "4 April"}, {"9/9/1999", "9 September"}, {"7 May 2001", "7 May"}},
                   {{"1/2/2020", "1 February"}, {"25/3/2020", "25 March"}}},
        ColumnCase{"LaterDate",
                   "text",
                   {{"2021-01-20", "3 Feb 2021"}, {"2019-12-25", "8 Jan 2020"}},
                   {{"2020-02-20", "5 Mar 2020"}}},
        ColumnCase{"Period",
                   "text",
                   {{"09:41", "9:30am to 9:45am"},
                    {"13:02", "1:00pm to 1:15pm"},
                    {"17:59", "5:45pm to 6:00pm"}},
                   {{"11:50", "11:45am to 12:00pm"}}},
        ColumnCase{"Amount",
                   "text",
                   {{"1.204,5 €", "1,204.50"}, {"EUR 17", "17.00"}, {"-0,126 €", "-0.13"}},
                   {{"2.000.000 €", "2,000,000.00"}}},
        ColumnCase{"Range",
                   "text",
                   {{"age 37", "35-39"}, {"age 4", "0-4"}, {"age 61", "60-64"}},
                   {{"age 50", "50-54"}}},
        ColumnCase{"Scale",
                   "text",
                   {{"1530 g", "1.5 kg"}, {"260 g", "0.3 kg"}, {"12040 g", "12.0 kg"}},
                   {{"999 g", "1.0 kg"}}},
        ColumnCase{"AllTokensButOne",
                   "text",
                   {{"max row count", "maxRowCount"},
                    {"is open", "isOpen"},
                    {"a big red bus", "aBigRedBus"}},
                   {{"top", "top"}, {"one of the last few", "oneOfTheLastFew"}}},
        ColumnCase{"Words",
                   "text",
                   {{"Oak & Elm + co", "Oak and Elm plus co"},
                    {"1 + 2 + 3", "1 plus 2 plus 3"},
                    {"R&D", "RandD"},
                    {"a+ b & c & d", "aplus b and c and d"},
                    {"fir", "fir"}},
                   {{"x & y & z + w", "x and y and z plus w"}}},
        ColumnCase{"SecondDate",
                   "text",
                   {{"2020-01-05 to 2020-03-09", "9 Mar"}, {"2019-11-30 to 2021-12-25", "25 Dec"}},
                   {{"2018-06-01 to 2018-07-14", "14 Jul"}}},
        ColumnCase{"MonthAlone",
                   "text",
                   {{"March", "03"}, {"November", "11"}, {"July", "07"}},
                   {{"May", "05"}}},
        ColumnCase{"NextNumber",
                   "text",
                   {{"A0099", "A0100"}, {"A0417", "A0418"}, {"A0009", "A0010"}},
                   {{"A0999", "A1000"}}},
        ColumnCase{
            "PaddedCalculation",
            "text",
            {{"754 s", "34"}, {"65 s", "05"}, {"1802 s", "02"}, {"2999 s", "59"}, {"431 s", "11"}},
            {{"127 s", "07"}}},
        ColumnCase{"GroupsOfOneWidth",
                   "text",
                   {{"NO9386011117947", "NO93 8601 1117 947"}, {"BE68539007", "BE68 5390 07"}},
                   {{"DE89370400440532013000", "DE89 3704 0044 0532 0130 00"}}},
        ColumnCase{"TwoCalculations",
                   "text",
                   {{"754", "12h 34m"}, {"65", "1h 5m"}, {"1802", "30h 2m"}, {"299", "4h 59m"}},
                   {{"127", "2h 7m"}}},
        ColumnCase{"Seconds",
                   "text",
                   {{"3725", "1:02:05"}, {"45296", "12:34:56"}, {"59", "0:00:59"}},
                   {{"7200", "2:00:00"}}},
        ColumnCase{"OtherTimeZone",
                   "text",
                   {{"2020-03-01 09:41", "1 Mar 4:11am"}, {"2021-12-25 20:05", "25 Dec 2:35pm"}},
                   {{"2020-03-01 02:00", "29 Feb 8:30pm"}}},
        ColumnCase{"LongCell",
                   "text",
                   {{"id=7;" + std::string(1200, 'a') + ";x", std::string(1200, 'A')},
                    {"id=412;" + std::string(1500, 'b') + ";yz", std::string(1500, 'B')}},
                   {{"id=30;cc;w", "CC"}}},
        ColumnCase{"Branches",
                   "formats",
                   {{"Mary Keller", "Mary"},
                    {"Backus, John W", "John"},
                    {"Grace B Hopper", "Grace"},
                    {"Hamilton, Margaret", "Margaret"},
                    {"", "?"},
                    {"Allen, Fran", "Fran"},
                    {"Niklaus Wirth", "Niklaus"}},
                   {{"Knuth, Donald E", "Donald"}, {"Tony Hoare", "Tony"}}}),
    [](const auto& tested) { return tested.param.name; });

// Sweeps a task whose examples are `program` on all but the last two of `inputs`.
void ExpectFoundBy(const char* rule, const std::string& program,
                   const std::vector<std::string>& inputs) {
  const Task task = TaskOf(program, {inputs.begin(), inputs.end() - 2});
  const Swept found = SweepTask(task, StandardLibrary(), 22);
  EXPECT_TRUE(Fits(TaskOf(program, inputs), found.program)) << Print(found.program, {}, task.type);
  EXPECT_GT(found.rules.at(std::countr_zero(RuleNamed(rule))).goals_met, 0);
}

TEST(TextRules, ANumberFollowsFromThePartsOfADate) {
  ExpectFoundBy("date-parts", R"((lambda (s) (+ (* 7 (month-of (parse-date "" s))) 100)))",
                {R"("3 May 2020")", R"("19 Dec 1999")", R"("1 Jan 2031")", R"("28 Aug 2004")",
                 R"("7 Oct 2015")", R"("30 Jun 1987")", R"("11 Feb 2022")"});
}

TEST(TextRules, ANumberIsCutOutAsText) {
  ExpectFoundBy("numerals", R"x((lambda (s) (parse-int (car (matches "=(\\d+)" s)))))x",
                {R"("a1 b=7x2")", R"("c 930;4 d=412 5")", R"("=56;9 e")", R"("f;8 7 6 g=9000i 1")",
                 R"("22;j=3")", R"("l 5 5 m=28;0 40")", R"("6 n;o=71,p 500")"});
}

TEST(TextRules, ACellIsWorkedOutFromTwoColumns) {
  Task task{.type = ParseType("str -> str -> str"), .examples = {}, .constants = {}, .sketch = {}};
  const auto add = [&](const char* count, const char* price, const char* total) {
    task.examples.push_back({{Datum::Text(count), Datum::Text(price)}, Datum::Text(total)});
  };
  add("3", "$4.25", "$12.75");
  add("12", "$0.99", "$11.88");
  add("7", "$31.10", "$217.70");
  const Term program = SweepTask(task, StandardLibrary()).program;
  add("2", "$8.50", "$17.00");
  EXPECT_TRUE(Fits(task, program));
}

TEST(TextRules, AYesOrNoFollowsFromAPattern) {
  ExpectFoundBy("pattern", R"((lambda (s) (matches? "\\d{3}" s)))",
                {R"("a 123")", R"("1 2 3 4")", R"("x407y")", R"("12 and 34")", R"("none")",
                 R"("900")", R"("5, 61")", R"("to 77a8")", R"("q 3 550 z")", R"("ab")",
                 R"("no. 812, 4")", R"("41")", R"("9 9 99")", R"("lot 205")"});
}

}  // namespace
}  // namespace levin
