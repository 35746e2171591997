#include "bank/problem.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <string>

#include "config/io/text.h"
#include "config/memory.h"
#include "tests/tools/harness/temp_bank.h"

namespace levin {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

// The type and the examples, or the error.
std::string Reading(const std::string& bytes, const char* file = "p.yaml") {
  const Problem problem = ParseProblem(bytes, file, Scope());
  if (!problem.task) return problem.error;
  std::string text = ToString(problem.task->type);
  for (const Example& example : problem.task->examples) {
    text += ' ' + FormatExample(example, problem.task->type);
  }
  return text;
}

// A problem with one example on each line from the second, which maps the value to 0.
std::string WithInputs(const std::vector<std::string>& inputs) {
  std::string text = "examples:\n";
  for (const std::string& input : inputs) text += "- {input: " + input + ", output: 0}\n";
  return text;
}

std::string InputType(const std::vector<std::string>& inputs) {
  const Problem problem = ParseProblem(WithInputs(inputs), "p.yaml", Scope());
  return problem.task ? ToString(problem.task->type.parameters()[0]) : problem.error;
}

std::string Utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : u"\ufeff" + std::u16string(text)) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(Problem, HasEveryField) {
  const Problem problem = ParseProblem(R"yaml(
name: pad it
description: Some words.
priority: -2
type: "char -> str -> str"
constants: ["-", 100]
sketch: (lambda (c s) (cons c ?))
examples: [{inputs: [7, 007], output: 7007}]
tests: [{inputs: [a, b], output: ab}, {inputs: [a, ""], output: a}]
)yaml",
                                       "text/v1.2.YML", Scope());
  ASSERT_TRUE(problem.task) << problem.error;
  EXPECT_EQ(problem.id, "text/v1.2");
  EXPECT_EQ(problem.name, "pad it");
  EXPECT_EQ(problem.description, "Some words.");
  EXPECT_EQ(FormatExample(problem.task->examples[0], problem.task->type),
            R"({inputs: ["7", "007"], output: "7007"})");
  EXPECT_EQ(problem.task->constants.size(), 3);
  EXPECT_TRUE(problem.task->sketch);
  EXPECT_EQ(problem.priority, -2);
  EXPECT_EQ(problem.tests.size(), 2);
}

TEST(Problem, ReadsAlikeHoweverItWasSaved) {
  const std::string clean = R"(str -> [bool] {input: "é😀", output: [true]})";
  for (const std::string& bytes : {
           std::string("examples:\n  - {input: é😀, output: [true]}\n"),
           std::string("\xef\xbb\xbf"
                       "Examples:\r\n- INPUT: 'é😀' # why\r\n  output:\r\n  - True"),
           std::string("---\rexamples:\r- {inputs: [é😀], output: [TRUE]}\rtests:\r...\r"),
           std::string(R"({"examples": [{"input": "\u00e9😀", "output": [true]}]})"),
           Utf16(u"examples: [{input: é😀, output: [true]}]\r\n", false),
           Utf16(u"examples: [{input: é😀, output: [true]}]\r\n", true),
       }) {
    EXPECT_EQ(Reading(bytes), clean) << bytes;
  }
  EXPECT_EQ(Reading(Utf16(u"{\n\t\"$schema\": \"s\",\n\t\"examples\": [{\"input\": \"é😀\", "
                          u"\"output\": [true]}]}",
                          false),
                    "p.json"),
            clean);
}

TEST(Problem, InfersTypesAcrossExamples) {
  EXPECT_EQ(InputType({"[]", "[[]]", "[[true], []]"}), "[[bool]]");
  EXPECT_EQ(InputType({"[]"}), "[int]");
  EXPECT_EQ(InputType({"[1, a]", "[2, b]"}), "(int, str)");
  EXPECT_EQ(InputType({"[[], 1]", "[[a], 2]"}), "([str], int)");
  EXPECT_EQ(InputType({"[[1, no]]", "[[2, on], [3, 007]]"}), "[(int, str)]");
  EXPECT_EQ(InputType({"[007, bond]"}), "[str]");
  EXPECT_EQ(InputType({"[a, b]", "[c, 4, e]"}), "[str]");
  EXPECT_EQ(InputType({"1.2.3", "2020-01-02", "555 1234"}), "str");
  EXPECT_EQ(Reading("type: '[a] -> a'\nexamples: [{input: hi, output: h}]"),
            R"(str -> char {input: "hi", output: "h"})");
}

TEST(Problem, TextIsAsTypedWhereAnotherExampleSaysSo) {
  for (const std::string typed : {"007", "1.50", "12", "True", "99999999999999999999"}) {
    EXPECT_THAT(Reading(WithInputs({typed, "x"})),
                StartsWith("str -> int {input: \"" + typed + '"'));
  }
}

TEST(Problem, NothingIsRetypedInSilence) {
  EXPECT_EQ(InputType({"1", "007"}),
            "p.yaml:3: `007` has a leading zero; leave that out for a number, or put it in quotes "
            "for text");
  EXPECT_THAT(InputType({".5"}), HasSubstr("is not a decimal such as 0.25"));
  EXPECT_THAT(InputType({"9223372036854775808"}), HasSubstr("does not fit in 64 bits"));
  EXPECT_THAT(InputType({"x", ""}), StartsWith("p.yaml:3: example 2: a value is missing"));
  EXPECT_THAT(InputType({"[4, 5]", "[1, 2 3]"}), StartsWith("p.yaml:3: `2 3` has no commas"));
  EXPECT_THAT(InputType({"“x”"}), HasSubstr("typographic quotes"));
  for (const char* odd : {"+5", "1e3", "0x1f", "1_000", "\u22125"}) {
    EXPECT_THAT(InputType({"1", odd}), HasSubstr("is not a plain whole number")) << odd;
  }
  EXPECT_EQ(
      InputType({"[1, 2]", "[3, x, 5]"}),
      "p.yaml:3: `x` is not a number, as `1` on line 2 is; correct it, or put it in quotes to "
      "make text of them all");
  EXPECT_THAT(Reading(R"({"examples": [{"input": "a", "output": 1}, {"input": 2, "output": 1}]})",
                      "p.json"),
              HasSubstr("`2` is not of the same type"));
}

TEST(Problem, UnlabelledInputsAndNoiseArePartOfTheTask) {
  const std::string plain = "examples: [{input: a1, output: 1}]\n";
  const auto task = [&](const std::string& more) {
    return ParseProblem(plain + more, "p.yaml", Scope()).task.value();
  };
  EXPECT_EQ(Hash(task("unlabelled: []")), Hash(task("")));
  EXPECT_NE(Hash(task("unlabelled: [{input: b}]")), Hash(task("unlabelled: [{input: c}]")));
  EXPECT_NE(Hash(task("noise: none")), Hash(task("")));
  EXPECT_EQ(task("noise: None").noise, Noise::kNone);
  EXPECT_EQ(Reading(plain + "noise: off"), "p.yaml:2: `noise` must be auto or none, not `off`");
  EXPECT_THAT(Reading(plain + "unlabelled: [{input: b, output: 2}]"),
              HasSubstr("list it under `examples`"));
  EXPECT_THAT(Reading(plain + "unlabelled: [{inputs: [b, c]}]"), HasSubstr("this has 2 inputs"));
}

TEST(Problem, TheSampleOfUnlabelledInputsHasEveryPattern) {
  std::string file = "examples: [{input: a1, output: 1}]\nunlabelled:\n";
  for (int i = 0; i < 1000; ++i)
    file += i == 700 ? "- input: A-1\n" : "- input: a" + std::to_string(i) + "\n";
  const Unlabelled unlabelled = ParseProblem(file, "p.yaml", Scope()).task.value().unlabelled;
  EXPECT_EQ(unlabelled.inputs.size(), 1000);
  ASSERT_LT(unlabelled.sample.size(), 200);
  EXPECT_EQ(unlabelled.sample[1], 700);
}

TEST(Problem, AStrayWordIsASlip) {
  EXPECT_EQ(InputType({"true", "flase", "true"}),
            "p.yaml:3: `flase` is not a boolean, as `true` on line 2 is; correct it, or put it in "
            "quotes to make text of them all");
  EXPECT_THAT(InputType({"true", "no"}), HasSubstr("`no` is not a boolean"));
  EXPECT_THAT(InputType({"1", "2", "n/a"}), HasSubstr("p.yaml:4: `n/a` is not a number"));
  EXPECT_THAT(InputType({"1O", "2O", "30", "40"}), HasSubstr("`1O` is not a number"));
  EXPECT_THAT(InputType({"[a, 1]", "[b, 2o]", "[c, 3]"}), HasSubstr("`2o` is not a number"));
  EXPECT_EQ(InputType({"true", "'flase'", "true"}), "str");
  EXPECT_EQ(InputType({"1", "2", "Fizz", "4", "Buzz"}), "str");
}

TEST(Problem, TestsDoNotSteerTheTask) {
  const std::string examples = WithInputs({"[]"});
  EXPECT_EQ(Hash(*ParseProblem(examples, "a.yaml", Scope()).task),
            Hash(*ParseProblem(examples + "tests: [{input: [4], output: 9}]\ndescription: x",
                               "b.yaml", Scope())
                      .task));
  EXPECT_EQ(Reading(examples + "tests:\n- {input: [true], output: 0}"),
            "p.yaml:4: test 1: expected int, but found `true`");
}

TEST(Problem, ContradictionsAreNoiseAmongFiveOthers) {
  const std::string odd = "- {input: 1, output: 3}\n";
  EXPECT_THAT(Reading(WithInputs({"1", "2", "3", "4", "5"}) + odd),
              StartsWith("p.yaml:7: example 6 contradicts example 1"));
  EXPECT_THAT(Reading(WithInputs({"1", "2", "3", "4", "5", "6"}) + odd), StartsWith("int -> int"));
  EXPECT_EQ(InputType({"1", "1"}), "int");
  EXPECT_THAT(Reading(WithInputs({"1", "2", "2", "2", "2", "2"}) + odd), HasSubstr("contradicts"));
}

TEST(Problem, ErrorsGiveFileLineAndCause) {
  const std::string one = WithInputs({"1"});
  EXPECT_EQ(Reading("name: x\nexmaples: []"),
            "p.yaml:2: unknown key `exmaples` in a problem; did you mean `examples`?");
  EXPECT_EQ(Reading(one + "Examples: []"), "p.yaml:3: duplicate key `examples` in a problem");
  EXPECT_EQ(Reading(""), "p.yaml:1: there are no examples: the file is empty");
  EXPECT_THAT(Reading("name: x\nexamples:\n\n"), StartsWith("p.yaml:2: there are no examples"));
  EXPECT_EQ(Reading("examples:\n- input: 1"), "p.yaml:2: an example needs `output`");
  EXPECT_THAT(Reading("examples: [{input:1, output: 2}]"), HasSubstr("a space after the colon"));
  for (const char* cut : {"Lovelace, Ada", "1,000", "(1, 2)"}) {
    EXPECT_THAT(InputType({cut}), HasSubstr("a comma cut a value short")) << cut;
  }
  EXPECT_THAT(Reading("examples:\n\u00a0 - input: 1\n"), HasSubstr("a no-break space"));
  EXPECT_EQ(InputType({"1", "[1]"}),
            "p.yaml:3: a list of 1 is not of the same type as `1` on line 2");
  EXPECT_THAT(Reading(one + "- {inputs: [1, 2], output: 0}"),
              StartsWith("p.yaml:3: this has 2 inputs, but the first example has 1"));
  EXPECT_THAT(Reading(one + "priority: high"), StartsWith("p.yaml:3: `priority` must be a whole"));
  EXPECT_THAT(Reading(one + "type: int"), StartsWith("p.yaml:3: `type` must lead from data"));
  EXPECT_THAT(Reading(one + "type: int ->"), StartsWith("p.yaml:3: "));
  EXPECT_THAT(Reading(one + "sketch: (lambda (n) (car n))"), StartsWith("p.yaml:3: in `sketch`: "));
  EXPECT_THAT(Reading("type: '[int] -> int'\n" + WithInputs({"[1 2]"})), HasSubstr("a comma"));
}

TEST(Problem, RefusesInputPastTheLimits) {
  EXPECT_THAT(InputType(std::vector<std::string>(kMaxExamples + 1, "1")),
              HasSubstr("limit of 10000 examples"));
  EXPECT_THAT(InputType({std::string(kMaxLength + 1, 'x')}), StartsWith("p.yaml:2: example 1: "));
  EXPECT_THAT(InputType({std::string(55, '[') + std::string(55, ']')}),
              HasSubstr("at most 50 deep"));
  std::string mixed = "[x";
  for (int i = 0; i < 256; ++i) mixed += ", 1";
  EXPECT_THAT(InputType({mixed + ']'}), HasSubstr("a tuple's limit of 256"));
  std::string constants = "constants: [0";
  for (int i = 0; i < 1000; ++i) constants += ", 1";
  EXPECT_THAT(Reading(WithInputs({"1"}) + constants + ']'), HasSubstr("limit of 1000 constants"));
  test::TempBank bank;
  EXPECT_THAT(LoadProblem(bank.Write("p.yaml", std::string(kMaxInputBytes + 1, '#')),
                          ParseSettings("memory: 8G"))
                  .error,
              HasSubstr("limit of 4 MiB"));
}

TEST(Problem, LoadingNeverWaitsOnAFifo) {
  const test::TempBank bank;
  ASSERT_EQ(mkfifo(bank.PathOf("p.yaml").c_str(), 0600), 0);
  const Problem problem = LoadProblem(bank.PathOf("p.yaml"), ParseSettings(""));
  EXPECT_EQ(problem.id, "p");
  EXPECT_THAT(problem.error, HasSubstr("not a regular file"));
}

}  // namespace
}  // namespace levin
