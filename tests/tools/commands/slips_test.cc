// Problem files with slips that could pass for something else.

#include <string>

#include "bank/problem.h"
#include "fmt/core.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/tools/harness/process.h"

namespace levin::test {
namespace {

using ::testing::HasSubstr;

// What `show` says of a problem with these outputs, for the inputs 1, 1 + `step` and so on.
std::string ShowOutputs(std::initializer_list<std::string_view> outputs, int step = 1) {
  std::string text = "examples:\n";
  for (int input = 1; const std::string_view output : outputs) {
    text += fmt::format("- {{input: {}, output: {}}}\n", input, output);
    input += step;
  }
  const TempBank bank({{"p.yaml", text}});
  return Levin({"show", "p", "--bank", bank.path()}).out;
}

TEST(Slips, ExamplesForTheSameInputDoNotOutvoteAContradiction) {
  const auto is_refused = HasSubstr("p.yaml:3: example 2 contradicts example 1");
  EXPECT_THAT(ShowOutputs({"2", "3", "2", "3", "2", "3", "2", "3"}, 0), is_refused);
  EXPECT_THAT(ShowOutputs({"1", "2", "3", "4", "5", "6", "7", "8", "9"}, 0), is_refused);
}

TEST(Slips, ANoBreakSpaceDoesNotMakeText) {
  EXPECT_THAT(ShowOutputs({"2\u00a0", "3"}), HasSubstr("int -> int"));
  EXPECT_THAT(ShowOutputs({"[true,\u00a0false]"}), HasSubstr("int -> [bool]"));
}

TEST(Slips, ShowSaysWhatMadeAColumnText) {
  EXPECT_THAT(ShowOutputs({"2", "Fizz", "4", "Buzz"}),
              HasSubstr("`Fizz` on line 3 is text, so `2` on line 2 is read as text too"));
  EXPECT_THAT(ShowOutputs({"[a, 2]", "[b, c]"}), HasSubstr("`a` on line 2 is text, so `2`"));
  EXPECT_THAT(ShowOutputs({"a", "'2'"}), testing::Not(HasSubstr("note")));
}

TEST(Slips, WhatLibrariesWriteIsNoSlip) {
  const TempBank bank;
  const Exit written =
      Process({"/usr/bin/python3", SourcePath("tests/tools/commands/dumpers.py"), bank.path()})
          .Wait();
  ASSERT_EQ(written.status, 0) << written.err;
  const Settings settings = ParseSettings("");
  const Task expected = LoadProblem(bank.PathOf("plain.json"), settings).task.value();
  for (const char* file : {"pyyaml.yaml", "tuples.yaml", "ruamel.yaml"}) {
    const Problem problem = LoadProblem(bank.PathOf(file), settings);
    ASSERT_TRUE(problem.task) << problem.error;
    EXPECT_EQ(Hash(*problem.task), Hash(expected)) << file;
  }
}

}  // namespace
}  // namespace levin::test
