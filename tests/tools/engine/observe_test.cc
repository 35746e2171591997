#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/tools/engine/sample_bank.h"
#include "tests/tools/harness/process.h"

namespace levin::test {
namespace {

using ::testing::HasSubstr;

// A pen that moves along a line and leaves marks, of which only the marks are seen.
constexpr std::string_view kPen = R"yaml(
primitives: none
observe: marks
types: {pen: "(int, [int])"}
define:
  - {name: step, type: pen -> pen, code: (lambda (p) (tuple (inc (get 0 p)) (get 1 p)))}
  - {name: mark, type: pen -> pen, code: (lambda (p) (tuple (get 0 p) (cons (get 0 p) (get 1 p))))}
  - {name: marks, type: "pen -> [int]", hidden: true, code: (lambda (p) (sort (get 1 p)))}
)yaml";

TEST(Observe, SolutionsBuildOnStatesThatNoExampleShows) {
  TempBank bank({{"levin.yaml", kPen},
                 {"dash.yaml", R"(
type: pen -> pen
examples: [{input: [0, []], output: [2, 3, 5]}, {input: [10, [4]], output: [4, 12, 13, 15]}])"},
                 {"dashes.yaml", R"(
type: pen -> [int]
examples: [{input: [0, []], output: [2, 3, 5, 7, 8, 10, 12, 13, 15, 17, 18, 20]}]
tests: [{input: [1, [0]], output: [0, 3, 4, 6, 8, 9, 11, 13, 14, 16, 18, 19, 21]}])"},
                 {"untyped.yaml", "examples: [{input: [3, []], output: [4]}]"},
                 {"wrong.yaml", "{type: pen -> int, examples: [{input: [3, []], output: 4}]}"}});
  const boost::json::value summary = LearnFor(bank, 9);
  EXPECT_EQ(summary.at("counts").at("solved"), 3);
  EXPECT_THAT(std::string(ProblemIn(summary, "wrong").at("error").as_string()),
              HasSubstr("under `observe`"));
  EXPECT_EQ(Levin({"eval", "--bank", bank.path(), "dash", "[1, []]"}).out, "[3, 4, 6]\n");
  EXPECT_EQ(Levin({"eval", "--bank", bank.path(), "(lambda (p) (get 0 (dash p)))", "[1, []]"}).out,
            "6\n");
}

TEST(Observe, NeedsADefinitionOfOneArgument) {
  for (const char* settings :
       {"observe: sort", "{observe: f, define: [{name: f, code: (lambda (a b) a)}]}"}) {
    const TempBank bank({{"levin.yaml", settings}});
    EXPECT_THAT(Levin({"learn", bank.path()}).err, HasSubstr("levin.yaml:1: `observe`"));
  }
}

}  // namespace
}  // namespace levin::test
