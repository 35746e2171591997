#include <gtest/gtest.h>

#include "absl/strings/str_split.h"
#include "tests/scheduler/search/searching.h"

namespace levin {
namespace {

struct LoopCase {
  const char* rule;
  const char* name;
  const char* program;
  // The last two are held out.
  const char* inputs;
};

class LoopRule : public testing::TestWithParam<LoopCase> {};

TEST_P(LoopRule, FindsALoopThatTheOtherRulesCannotFindAsSoon) {
  Vocabulary vocabulary =
      VocabularyOf("if = < + - * div mod even? dec nth last list length reverse cons");
  vocabulary.constants.push_back({Term::Int(2), 4});
  vocabulary.constants.push_back({Term::Int(3), 4});
  for (const char* loop : {"until", "unfold", "recur", "recurse"})
    vocabulary.functions.push_back({FindBuiltin(loop), 9});
  const auto& [rule, name, program, text] = GetParam();
  const std::vector<std::string> inputs = absl::StrSplit(text, ' ');
  const Task task = TaskOf(program, {inputs.begin(), inputs.end() - 2});
  const Swept found = SweepTask(task, vocabulary, 25);
  ASSERT_TRUE(Fits(TaskOf(program, inputs), found.program)) << Print(found.program, {}, task.type);
  EXPECT_FALSE(Fits(TaskOf(program, inputs),
                    SweepTask(task, vocabulary, found.doubling, RuleNamed(rule)).program));
}

INSTANTIATE_TEST_SUITE_P(
    Search, LoopRule,
    testing::Values(
        LoopCase{"until", "Until",
                 "(lambda (n) (until (lambda (x) (< 0 (mod x 3))) (lambda (x) (div x 3)) n))",
                 "54 7 45 810 33 189 100 243 171 396 585 2673 1701 26 4374 999"},
        LoopCase{"unfold", "Unfold",
                 "(lambda (n) (unfold (lambda (x) (= x 0)) (lambda (x) (mod x 3)) (lambda (x) (div "
                 "x 3)) n))",
                 "5 17 100 44 2 260 81 731 58 1999 26 4000"},
        LoopCase{"unfold", "Backwards",
                 "(lambda (n) (reverse (unfold (lambda (x) (= x 0)) (lambda (x) (mod x 3)) (lambda "
                 "(x) (div x 3)) n)))",
                 "5 17 100 44 2 260 81 731 58 1999 26 4000"},
        LoopCase{
            "self-calls", "ThreeSelfCalls",
            "(lambda (n) (recur (lambda (i xs) (+ (last xs) (nth (- i 3) xs))) (list 1 0 2) n))",
            "3 12 7 18 5 25 9 20 31 16"},
        LoopCase{"states", "States",
                 "(lambda (n) (recurse (lambda (f x) (if (< x 3) (list x) (cons x (f (if (even? x) "
                 "(div x 2) (- x 7)))))) n))",
                 "54 17 45 810 33 189 100 243 171 396 585 26 4374 999"},
        LoopCase{"rounds", "TwoKindsOfStep",
                 "(lambda (n) (length (unfold (lambda (x) (= x 1)) (lambda (x) x) "
                 "(lambda (x) (if (even? x) (div x 2) (dec x))) n)))",
                 "8 7 100 45 31 260 81 731 58 1999 26 513 340 77 1023 3000 19 222 4000 615"},
        LoopCase{"self-calls", "SelfCalls",
                 "(lambda (n) (recur (lambda (i xs) (+ (last xs) (* i (nth (- i 2) xs)))) (list 1 "
                 "2) n))",
                 "3 12 7 18 5 15 9 20 11 16"}),
    [](const auto& tested) { return tested.param.name; });

}  // namespace
}  // namespace levin
