// Records, nulls, decimals and declared types in problem files.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bank/problem.h"
#include "config/document/json.h"
#include "config/settings.h"

namespace levin {
namespace {

using testing::HasSubstr;

// The problem's type, or else its error.
std::string TypeOrError(const std::string& examples, const std::string& rest = "") {
  const Problem problem = ParseProblem("examples:\n" + examples + "\n" + rest, "p.yaml", {});
  return problem.error.empty() ? ToFullString(problem.task->type) : problem.error;
}

TEST(ProblemData, InfersRecordsOptionalsAndDecimals) {
  EXPECT_EQ(
      TypeOrError("- {input: {b: 1, a: x}, output: null}\n- {input: {b: 2.50}, output: word}"),
      "{a: str?, b: decimal} -> str?");
  EXPECT_EQ(TypeOrError("- {input: [1, 2.5, ~], output: 'null'}"), "[decimal?] -> str");
  EXPECT_EQ(TypeOrError("- input:\n    a:\n    b: {}\n  output: 1.0e-05"),
            "{a: int?, b: {}} -> decimal");
  EXPECT_EQ(TypeOrError("- {input: [[1, 0.5], [2, 3], [3, 1.5]], output: 1}"),
            "[(int, decimal)] -> int");
}

TEST(ProblemData, PoolsTheKeysOfMappingsInAList) {
  EXPECT_EQ(TypeOrError("- {input: [{a: 1}, {a: 2, b: x}], output: 1}"),
            "[{a: int, b: str?}] -> int");
}

TEST(ProblemData, GivesRecordsThatArePassedOnOneType) {
  EXPECT_EQ(TypeOrError("- {input: [{a: 1}, {a: null}], output: [{a: 1}]}"),
            "[{a: int?}] -> [{a: int?}]");
}

TEST(ProblemData, InfersARecordThatContainsItself) {
  EXPECT_EQ(TypeOrError("- {input: {v: 1, kids: [{v: 2, kids: []}]}, output: {v: 3, kids: []}}"),
            "nested -> nested where nested = {kids: [nested], v: int}");
  EXPECT_EQ(TypeOrError(
                "- {input: {v: 1, l: {v: 2, l: null, r: null}, r: {v: 3, l: {v: 4}}}, output: 1}"),
            "nested -> int where nested = {l: nested?, r: nested?, v: int}");
  EXPECT_EQ(TypeOrError("- {input: {name: a, boss: {name: b}}, output: 1}"),
            "{boss: {name: str}, name: str} -> int");
}

TEST(ProblemData, ReadsAndWritesDeclaredTypes) {
  const Settings settings =
      ParseSettings("types: {rose: {empty: [], branch: [pair, [rose]]}, pair: '(int, str?)'}", {});
  const Problem problem = ParseProblem(
      "types: {box: {it: rose, cost: decimal}}\ntype: box -> bool\n"
      "examples: [{input: {it: {branch: [[1, null], [empty]]}, cost: 12.50}, output: true}]",
      "p.yaml", settings.scope);
  ASSERT_EQ(problem.error, "");
  EXPECT_EQ(
      ToJsonText(problem.task->examples[0].inputs[0].value(), problem.task->type.parameters()[0]),
      R"({"cost": 12.5, "it": {"branch": [[1, null], ["empty"]]}})");
}

TEST(ProblemData, SaysWhereDataIsWrongAndWhatToWrite) {
  const std::string trees = "types: {tree: {leaf: [], node: [tree, int]}}\ntype: tree -> int";
  EXPECT_EQ(TypeOrError("- {input: leaf, output: 0}\n- {input: {node: [leaf]}, output: 1}", trees),
            "p.yaml:3: example 2: write node as {node: [tree, int]}");
  EXPECT_THAT(TypeOrError("- {input: lef, output: 0}", trees),
              HasSubstr("its constructors are leaf, node"));
  EXPECT_THAT(TypeOrError("- {input: leaf, output: 0}\n- {input: {node: [leaf]}, output: 1}"),
              HasSubstr("give `types` and `type`"));
  EXPECT_THAT(TypeOrError("- {input: {nmae: a}, output: 0}", "type: '{name: str} -> int'"),
              HasSubstr("has no field `nmae`; did you mean `name`?"));
  EXPECT_THAT(TypeOrError("- {input: {a: 1}, output: 0}", "tests: [{input: {}, output: 0}]"),
              HasSubstr("test 1: the field a is null or missing"));
  EXPECT_THAT(TypeOrError("- {input: 0.123456789, output: 0}"), HasSubstr("at most 8 places"));
  EXPECT_THAT(TypeOrError("- {input: {a: 1, a: 2}, output: 0}"), HasSubstr("twice"));
  EXPECT_THAT(TypeOrError("- {input: 1, output: 0}", "types: {t: {a: [itn]}}"),
              HasSubstr("p.yaml:3: in the type `t`: unknown type \"itn\""));
}

}  // namespace
}  // namespace levin
