#include <gtest/gtest.h>

#include <bit>

#include "tests/scheduler/search/searching.h"

namespace levin {
namespace {

struct RuleCase {
  const char* rule;
  const char* name;
  const char* program;
  // For text, the last two are held out. Otherwise inputs are random.
  std::vector<std::string> inputs = {};  // NOLINT(readability-redundant-member-init)
};

class InverseRule : public testing::TestWithParam<RuleCase> {};

TEST_P(InverseRule, FindsWhatTheOtherRulesCannotFindAsSoon) {
  const Vocabulary vocabulary = VocabularyOf(
      "if and or = < + - * div mod even? cons car cdr last length nth take drop append reverse sum "
      "maximum range list concat "
      "tuple get map filter scan zip-with split join upper show parse-int take-last "
      "nil replicate concat-map take-while drop-while sort-by any");
  const auto& [rule, name, program, inputs] = GetParam();
  const Task task = TaskOf(program, {inputs.begin(), inputs.end() - (inputs.empty() ? 0 : 2)}, 60);
  const Swept found = SweepTask(task, vocabulary, 26);
  ASSERT_EQ(found.verdict.fit, Verdict::Fit::kExact);
  EXPECT_TRUE(Fits(TaskOf(program, inputs, 20, 1), found.program))
      << Print(found.program, {}, task.type);
  const size_t number = std::countr_zero(RuleNamed(rule));
  EXPECT_GT(found.rules.at(number).goals_met, 0);

  const Swept without = SweepTask(task, vocabulary, found.doubling, RuleNamed(rule));
  EXPECT_EQ(without.rules.at(number).steps, 0);
  EXPECT_TRUE(!Fits(task, without.program) || found.verdict.bits < without.verdict.bits)
      << Print(without.program, {}, task.type);
}

const std::vector<std::string> kRecords = {
    R"("id:7;to:ann/lee;n:30")",      R"("id:412;to:bo/ray;n:8")", R"("id:56;to:cyrus/o;n:117")",
    R"("id:9000;to:di/moreno;n:41")", R"("id:3;to:émile/yu;n:5")", R"("id:28;to:flo/zed;n:902")",
    R"("id:71;to:gustavo/li;n:6")"};

INSTANTIATE_TEST_SUITE_P(
    Search, InverseRule,
    testing::Values(
        RuleCase{"arithmetic", "Line", "(lambda (x) (+ (* x 37) 5))"},
        RuleCase{"arithmetic", "Plane", "(lambda (x y) (- (+ (* x 23) (* y 41)) 19))"},
        RuleCase{"map", "Map", "(lambda (xs) (map (lambda (x) (- 100 (* 13 x))) (reverse xs)))"},
        RuleCase{"filter", "Filter",
                 "(lambda (xs) (filter (lambda (x) (or (even? x) (< 12 x))) (reverse xs)))"},
        RuleCase{"filter", "Records",
                 "(lambda (rs) (map (lambda (r) (get 0 r)) (filter (lambda (r) (< 3 (get 1 r))) "
                 "rs)))"},
        RuleCase{"scan", "Scan", "(lambda (xs) (scan (lambda (a x) (+ (* a 3) (+ x 17))) xs))"},
        RuleCase{"zip", "Pairs",
                 "(lambda (xs ys) (zip-with (lambda (x y) (+ (* 19 y) x)) xs (reverse ys)))"},
        RuleCase{"expansion", "Chunks",
                 "(lambda (xs) (concat (map (lambda (x) (list (* x x) 44 x)) xs)))"},
        RuleCase{"concatenation", "Pieces",
                 "(lambda (xs) (append (list 31 41) (append (drop 2 xs) (cons (sum xs) (reverse "
                 "xs)))))"},
        RuleCase{"fields", "Tuple",
                 "(lambda (x xs) (tuple (sum (take x xs)) (map (lambda (y) (* y 15)) xs)))"},
        RuleCase{
            "cases", "Cases",
            "(lambda (x xs) (if (even? x) (reverse (take x xs)) (map (lambda (y) (+ y 50)) xs)))"},
        RuleCase{"cases", "Bands",
                 "(lambda (xs) (map (lambda (x) (if (< x 13) x (- (* x 3) 26))) xs))"},
        RuleCase{"cut", "CutByTest",
                 "(lambda (xs) (drop-while (lambda (x) (or (even? x) (< 12 x))) (reverse xs)))"},
        RuleCase{"take", "CutByCount",
                 "(lambda (x xs) (take (div (+ x (length xs)) 3) (reverse xs)))"},
        RuleCase{"replicate", "Repetition", "(lambda (x y) (replicate (mod x 3) (+ (* y 23) 7)))"},
        RuleCase{"expansion", "Copies",
                 "(lambda (xs) (concat-map (lambda (x) (replicate (mod x 3) x)) (reverse xs)))"},
        RuleCase{"expansion", "Additions",
                 "(lambda (xs) (concat-map (lambda (x) (if (even? x) (list x 77) (list x))) xs))"},
        RuleCase{"sieve", "Sieve",
                 "(lambda (xs) (concat (zip-with (lambda (x y) (if (< x y) (list x) nil)) xs (drop "
                 "1 xs))))"},
        RuleCase{"summary", "Count", "(lambda (xs) (length (filter (lambda (x) (< 12 x)) xs)))"},
        RuleCase{"summary", "Total", "(lambda (xs) (sum (map (lambda (x) (mod (* x x) 7)) xs)))"},
        RuleCase{
            "summary", "MapOfFilter",
            "(lambda (xs) (map (lambda (x) (+ (* x 31) 8)) (filter (lambda (x) (< x 12)) xs)))"},
        RuleCase{"summary", "SortKey", "(lambda (xs) (sort-by (lambda (x) (mod (* x x) 7)) xs))"},
        RuleCase{"drop", "DropByCount",
                 "(lambda (x xs) (drop (mod (+ x (sum xs)) 3) (reverse xs)))"},
        RuleCase{"nth", "Item", "(lambda (x xs) (nth (mod (+ (* x x) (sum xs)) 3) (reverse xs)))"},
        RuleCase{"reverse", "Reversed",
                 "(lambda (xs) (reverse (scan (lambda (a x) (+ (* a 3) x)) xs)))"},
        RuleCase{"threshold", "Threshold", "(lambda (x y) (< 23 (* x y)))"},
        RuleCase{"equality", "Equality", "(lambda (x y) (= (mod (* x x) 3) (mod (+ x y) 3)))"},
        RuleCase{"connective", "Connective",
                 "(lambda (x y z) (or (even? (+ x (* y z))) (< (+ y y) (- x z))))"},
        RuleCase{"show", "Show",
                 R"((lambda (s) (append "#" (show (* 12 (parse-int (last (split ":" s))))))))",
                 kRecords},
        RuleCase{
            "join", "Join",
            R"((lambda (s) (join " | " (map (lambda (t) (upper (last (split ":" t)))) (split ";" s)))))",
            kRecords}),
    [](const auto& tested) { return tested.param.name; });

TEST(InverseRules, ServeWhateverBehavesLikeTheBuiltin) {
  Scope scope;
  DefineIn(scope, "each",
           "(lambda (xs f) (if (null? xs) nil (cons (f (car xs)) (each (cdr xs) f))))");
  const Swept found = SweepTask(TaskOf("(lambda (xs) (map (lambda (x) (+ (* x 37) 5)) xs))"),
                                VocabularyOf("each + *", true, scope));
  EXPECT_EQ(Print(found.program, scope), "(lambda (xs) (each xs (lambda (x) (+ (* x 37) 5))))");
}

TEST(InverseRules, AFoldThatPutsEachItemInItsPlaceIsDeducedFromAnyExamples) {
  const std::string program = "(lambda (xs) (reverse (sort xs)))";
  const Vocabulary vocabulary = VocabularyOf("fold filter append cons nil < not");
  const Swept found = SweepTask(TaskOf(program), vocabulary, 25);
  EXPECT_TRUE(Fits(TaskOf(program, {}, 100, 1), found.program));
}

TEST(InverseRules, AFoldIsDeducedFromExamplesOnTails) {
  const std::string program = "(lambda (xs) (fold (lambda (x a) (+ (* a 31) (* x 17))) 1 xs))";
  const Task task = TaskOf(program, {"(list 4)", "(list 9 4)", "(list 2 9 4)", "(list 5 2 9 4)",
                                     "(list 7)", "(list 3 7)", "(cdr (list 0))"});
  EXPECT_TRUE(Fits(TaskOf(program), SweepTask(task, VocabularyOf("fold + *")).program));
}

}  // namespace
}  // namespace levin
