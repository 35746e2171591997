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
  Vocabulary vocabulary = VocabularyOf("if");
  vocabulary.functions.clear();
  for (const FunctionPtr& function : Builtins()) {
    if (function->builtin().price > 0)
      vocabulary.functions.push_back({function, function->builtin().price});
  }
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

}  // namespace
}  // namespace levin
