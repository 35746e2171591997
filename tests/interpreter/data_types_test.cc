// Records, optionals, decimals and declared types, in types and in programs.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "interpreter/errors.h"
#include "interpreter/evaluator.h"
#include "interpreter/inference.h"
#include "interpreter/parser.h"
#include "interpreter/printer.h"
#include "interpreter/random_data.h"

namespace levin {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// The value of a constant program, as a program.
std::string ValueOfConstant(std::string_view text) {
  Scope scope;
  scope.Declare({"tree", "| node(tree, int, tree) | leaf"});
  const Term term = Parse(text, scope);
  const Type type = Ground(InferType(term));
  Evaluator evaluator(term);
  const Value value = evaluator.Run(std::span<const Value>());
  return value.failed() ? "fails" : Print(Term::Quote(value, type), scope, type);
}

TEST(Decimals, AreExact) {
  EXPECT_EQ(ValueOfConstant("(+. 0.1 0.2)"), "0.3");
  EXPECT_EQ(ValueOfConstant("(= 12.50 12.5)"), "true");
  EXPECT_EQ(ValueOfConstant("(*. 348.34 1.075)"), "374.4655");
  EXPECT_EQ(ValueOfConstant("(/. 2.0 -3.0)"), "-0.66666667");
  EXPECT_EQ(ValueOfConstant("(-. 92233720368.54775807 1.0e-8)"), "92233720368.54775806");
  EXPECT_EQ(ValueOfConstant(
                "(list (round 0 -2.5) (round-even 0 2.5) (round-down 1 -0.01) (round-up 1 0.01))"),
            "(list -3.0 2.0 -0.1 0.1)");
}

TEST(Decimals, FailWhereTheyCannotBeExact) {
  EXPECT_EQ(ValueOfConstant("(*. 0.0001 0.00001)"), "fails");
  EXPECT_EQ(ValueOfConstant("(+. 92233720368.0 1.0)"), "fails");
  EXPECT_EQ(ValueOfConstant("(decimal 100000000000)"), "fails");
  EXPECT_THROW(ValueOfConstant("0.123456789"), InputError);
}

TEST(Records, AreKnownByTheNamesOfTheirFields) {
  EXPECT_EQ(ParseType("{b: int, a: str?}"), ParseType("{a: str?, b: int}"));
  EXPECT_NE(ParseType("{a: int}"), ParseType("{b: int}"));
  EXPECT_EQ(ValueOfConstant(R"((get "first name" (record (z 1) ("first name" (some 2)))))"),
            "(some 2)");
  EXPECT_EQ(ValueOfConstant("(map (lambda (r) (get a r)) (list (record (b 1) (a 2))))"),
            "(list 2)");
  EXPECT_EQ(ToString(InferType(Parse("(lambda (r) (+ (get x (get p r)) (get y r)))", {}))),
            "{p: {x: int}, y: int} -> int");
  EXPECT_THAT([] { ValueOfConstant("(get c (record (a 1)))"); },
              ThrowsMessage<InputError>(HasSubstr("c does not suit {a: int}")));
}

TEST(DeclaredTypes, HaveConstructorsACaseAndAFold) {
  const std::string tree = "(make node (make node (make leaf) 1 (make leaf)) 2 (make leaf))";
  EXPECT_EQ(ValueOfConstant(tree), tree);
  EXPECT_EQ(ValueOfConstant("(case " + tree + " (node (lambda (l x r) x)) (leaf 0))"), "2");
  EXPECT_EQ(ValueOfConstant("(fold-tree " + tree +
                            " (leaf nil) (node (lambda (l x r) (append l (cons x r)))))"),
            "(list 1 2)");
}

TEST(DeclaredTypes, ListTheirItems) {
  EXPECT_EQ(ValueOfConstant(
                "(tree-items (make node (make node (make leaf) 3 (make leaf)) 2 (make leaf)))"),
            "(list 3 2)");
  EXPECT_EQ(
      ValueOfConstant(
          R"((map (lambda (r) (get v r)) (tree-items (the "n where n = {v: int, next: (bool, n?)}"
      (record (v 1) (next (tuple true (some (record (v 2) (next (tuple true null)))))))))))"),
      "(list 1 2)");
  EXPECT_THROW(
      ValueOfConstant(R"((tree-items (the "t where t = | b(bool, t) | a(int) " (make a 1))))"),
      InputError);
}

TEST(DeclaredTypes, ListTheirDepths) {
  EXPECT_EQ(ValueOfConstant("(tree-depths (make node (make node (make leaf) 3 (make leaf)) 2 "
                            "(make node (make node (make leaf) 5 (make leaf)) 4 (make leaf))))"),
            "(list 1 0 2 1)");
  EXPECT_EQ(ValueOfConstant(
                R"((tree-depths (the "n where n = {kids: [n]}"
      (record (kids (list (record (kids nil)) (record (kids nil))))))))"),
            "(list 0 1 1)");
}

TEST(DeclaredTypes, AreTheSameIfDeclaredAlike) {
  const Type tree = ParseType("t where t = | leaf | node(f); f = | trees([t])");
  EXPECT_EQ(tree,
            ParseType("t where f = | trees(ts); unused = int; ts = [t]; t = | node(f) | leaf"));
  EXPECT_NE(tree, ParseType("t where t = | leaf | node(f); f = | trees(t?)"));
  for (const Type type :
       {tree, Type::Function({Type(), tree}, ParseType("n where n = {\"a;b\": [n]}"))})
    EXPECT_EQ(ParseType(ToFullString(type)), type) << ToFullString(type);
}

TEST(DeclaredTypes, MustHaveFiniteValues) {
  for (const char* text : {"t where t = [t]", "t where t = | more(t)", "t where t = {next: t}",
                           "t where t = | a(u)", "t where t = | f(int -> int)"})
    EXPECT_THROW(ParseType(text), InputError) << text;
  Random random(1);
  const Type bushy = ParseType("t where t = | a(t, t, t) | b(u, u, u, u); u = | c(t) | d([u], u?)");
  for (int i = 0; i < 50; ++i) EXPECT_LT(Weight(RandomDatum(bushy, random).value()), 20'000U);
}

TEST(DeclaredTypes, ReadBackWithoutTheirDeclarations) {
  const Type type = ParseType("tree -> {a: int, b: int} -> int where tree = | leaf | node(tree)");
  const std::string text = "(lambda (t r) (fold-tree t (leaf (get b r)) (node inc)))";
  const Term term = Parse(text, {}, {.type = type});
  EXPECT_EQ(Print(term, {}, type), text);
  EXPECT_EQ(Parse(Print(term, {}), {}), term);
}

}  // namespace
}  // namespace levin
