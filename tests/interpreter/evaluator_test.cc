#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "tests/interpreter/programs.h"
#include "tests/interpreter/random_program.h"

namespace levin {
namespace {

void ExpectValues(const std::vector<std::pair<std::string, std::string>>& cases,
                  const Scope& scope = {}) {
  for (const auto& [expression, value] : cases)
    EXPECT_EQ(ValueOf(expression, scope), value) << expression;
}

TEST(Evaluator, UsesAllSixtyFourBits) {
  ExpectValues({
      {"(+ 9223372036854775806 1)", "9223372036854775807"},
      {"(- -9223372036854775807 1)", "-9223372036854775808"},
      {"(= (+ 4611686018427387903 1) 4611686018427387904)", "true"},
      {"(sort (list 9223372036854775807 0 -9223372036854775808))",
       "(list -9223372036854775808 0 9223372036854775807)"},
      {"(from-to 9223372036854775806 9223372036854775807)",
       "(list 9223372036854775806 9223372036854775807)"},
      {"(mod -9223372036854775808 -1)", "0"},
      {"(pow -2 63)", "-9223372036854775808"},
      {"(parse-int \"-9223372036854775808\")", "-9223372036854775808"},
      {"(square? 9223372030926249001)", "true"},
  });
  for (const char* overflow :
       {"(inc 9223372036854775807)", "(* 4294967296 4294967296)", "(abs -9223372036854775808)",
        "(div -9223372036854775808 -1)", "(pow 2 63)", "(sum (list 9223372036854775807 1))",
        "(parse-int \"9223372036854775808\")"}) {
    EXPECT_EQ(ValueOf(overflow), "fails: integer overflow") << overflow;
  }
}

TEST(Evaluator, DividesAsPythonDoes) {
  ExpectValues({{"(list (div -7 2) (div 7 -2) (mod -7 2) (mod 7 -2))", "(list -4 -4 1 -1)"},
                {"(div 1 0)", "fails: division by zero"},
                {"(mod 1 0)", "fails: division by zero"}});
}

TEST(Evaluator, OnlyIfAndAndOrSkipArguments) {
  ExpectValues({{"(if true 1 (fail))", "1"},
                {"(and false (fail))", "false"},
                {"(or true (fail))", "true"},
                {"(* 0 (car nil))", "fails: the list is empty"},
                {"((lambda (x) 1) (nth 1 (list 1)))", "fails: index out of range"}});
}

TEST(Evaluator, RunsTheMorphisms) {
  ExpectValues({
      {"(fold - 0 (list 1 2 3))", "2"},
      {"(fold-left - 0 (list 1 2 3))", "-6"},
      {"(paranat cons 3 nil)", "(list 2 1 0)"},
      {"(recur (lambda (i a) (+ (nth (dec i) a) (nth (- i 2) a))) (list 0 1) 10)", "55"},
      {"(recur (lambda (i a) (fail)) (list 4 5) 1)", "5"},
      {"(nth-where even? 3 2)", "8"},
      {"(recurse (lambda (f n) (if (= n 0) 1 (* n (f (dec n))))) 5)", "120"},
      {"(recurse2 (lambda (f a b) (if (= b 0) a (f b (mod a b)))) 84 60)", "12"},
      {"(group-while < (list 1 4 2 2 3))", "(list (list 1 4) (list 2) (list 2 3))"},
      {R"((integers "a-07, 1.5x"))", "(list 7 1 5)"},
      {"(until odd? (lambda (n) (div n 2)) 40)", "5"},
      {R"((rewrite (lambda (w) (= w "aa")) upper 2 "aaabaa"))", R"("AAabAA")"},
      {"(paralist (lambda (h t r) (cons (length t) r)) (list 7 7 7) nil)", "(list 2 1 0)"},
      {"(analist sort (list 3 1 2))", "(list 1 2 3)"},
      {"(unfold (lambda (n) (< 3 n)) (lambda (n) (* n n)) inc 1)", "(list 1 4 9)"},
      {"(scan - (list 9 1 2))", "(list 9 8 6)"},
      {"(sort-by length (words \"ccc b a dd\"))", R"((list "b" "a" "dd" "ccc"))"},
  });
}

TEST(Evaluator, HandlesUnicodeText) {
  ExpectValues({{R"((upper "straße"))", R"("STRASSE")"},
                {R"((lower "ΟΔΟΣ"))", R"("οδος")"},
                {R"((reverse "a😀é"))", R"("é😀a")"},
                {R"((words "a\u00a0b\u2003c "))", R"((list "a" "b" "c"))"},
                {R"((split ", " "a, , b"))", R"((list "a" "" "b"))"},
                {"(chr 55296)", "fails: an argument is outside the function's domain"}});
}

TEST(Evaluator, ClosuresOutliveTheCallThatMadeThem) {
  Scope scope;
  DefineIn(scope, "adder", "(lambda (n) (lambda (x) (+ x n)))");
  DefineIn(scope, "twice", "(lambda (f) (lambda (x) (f (f x))))");
  ExpectValues({{"(map (lambda (f) (f 10)) (map adder (range 3)))", "(list 10 11 12)"},
                {"(((twice twice) (adder 2)) 0)", "8"}},
               scope);
}

TEST(Evaluator, ListsThatShareATailStayApart) {
  ExpectValues(
      {{"((lambda (xs) (map car (list (cons 1 xs) (cons 2 xs) xs))) (fold cons nil (range 40)))",
        "(list 1 2 0)"}});
}

TEST(Evaluator, RunawayProgramsFailCleanly) {
  Scope scope;
  DefineIn(scope, "same", "(lambda (n) (+ 1 (same n)))");
  DefineIn(scope, "deeper", "(lambda (n) (+ 1 (deeper (inc n))))");
  ExpectValues(
      {{"(same 0)", "fails: out of steps"},
       {"(deeper 0)", "fails: recursion too deep"},
       {"(paranat + 1000000000000 0)", "fails: out of steps"},
       {"(length (range 9223372036854775807))", "fails: value too large"},
       {"(length (unfold (lambda (n) false) inc inc 0))", "fails: value too large"},
       {"(length (paranat (lambda (n xs) (append xs xs)) 99 (list 1)))", "fails: value too large"},
       {"(replicate 3000 (replicate 3000 1))", "fails: value too large"}},
      scope);
  const Term vast = Parse(
      "(lambda (n) (< (replicate n (replicate n (replicate n 1))) (replicate n (replicate n "
      "(replicate n 1)))))",
      scope);
  EXPECT_TRUE(Evaluator(vast, 100'000).Run(std::vector{Datum::Int(9999)}).gave_up());
}

TEST(Evaluator, StepsGrowInLineWithTheList) {
  Scope scope;
  DefineIn(scope, "copy", "(lambda (xs) (if (null? xs) nil (cons (car xs) (copy (cdr xs)))))");
  Evaluator evaluator(Parse("(lambda (n) (unique (copy (fold cons nil (range n)))))", scope));
  ASSERT_EQ(evaluator.Run(std::vector{Datum::Int(100)}).size(), 100);
  const int64_t steps = evaluator.steps();
  ASSERT_EQ(evaluator.Run(std::vector{Datum::Int(1000)}).size(), 1000);
  EXPECT_LT(evaluator.steps(), 12 * steps);
}

TEST(Evaluator, RemembersWhatALoopingFunctionGave) {
  Scope scope;
  DefineIn(scope, "total", "(lambda (n) (sum (map inc (range n))))");
  Evaluator evaluator(
      Parse("(lambda (n) (sum (map (lambda (i) (total (+ 500 (mod i 2)))) (range n))))", scope));
  EXPECT_EQ(evaluator.Run(std::vector{Datum::Int(1000)}).AsInt(), 500 * (125'250 + 125'751));
  EXPECT_LT(evaluator.steps(), 10'000);
}

TEST(Evaluator, ALowStepLimitNeverChangesAValue) {
  ProgramGenerator generator(1);
  int gave_up = 0;
  for (int round = 0; round < 400; ++round) {
    const Type type = generator.ProgramType();
    const Term program = generator.Program(type);
    const std::vector<Datum> arguments = generator.Arguments(type);
    Evaluator brief(program, round % 40);
    const Value value = brief.Run(arguments);
    gave_up += value.gave_up() ? 1 : 0;
    if (value.gave_up()) continue;
    EXPECT_EQ(Spell(value, type.result()), Spell(Evaluator(program).Run(arguments), type.result()))
        << Print(program, {}, type);
  }
  EXPECT_GT(gave_up, 20);
}

}  // namespace
}  // namespace levin
