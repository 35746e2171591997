#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/interpreter/programs.h"
#include "tests/interpreter/random_program.h"

namespace levin {
namespace {

using testing::HasSubstr;

std::string Reprinted(std::string_view text, const Scope& scope = {}) {
  return Print(Parse(text, scope), scope);
}

std::string TypeOf(std::string_view text) { return ToString(InferType(Parse(text, {}))); }

TEST(Syntax, RandomProgramsReadBackTheSame) {
  ProgramGenerator generator(2);
  for (int round = 0; round < 500; ++round) {
    const Type type = generator.ProgramType();
    const Term program = generator.Program(type);
    const std::string text = Print(program, {}, type);
    EXPECT_EQ(Parse(text, {}, {.type = type}), program) << text;
    EXPECT_EQ(InferType(program, type), type) << text;
    EXPECT_EQ(ParseType(ToFullString(type)), type);
  }
}

TEST(Syntax, PrintsAsAPersonWould) {
  EXPECT_EQ(Reprinted("(lambda (a b) ; sum\n (fold (lambda (p q) (+ p q)) a b))"),
            "(lambda (x xs) (fold + x xs))");
  EXPECT_EQ(Reprinted(R"((list "a\"\\\n\u0001" "é"))"), R"((list "a\"\\\n\u0001" "é"))");
  EXPECT_EQ(Reprinted(R"((tuple '\'' '"'))"), R"((tuple '\'' '"'))");
}

TEST(Syntax, NamesNeverClash) {
  Scope scope;
  const Term before = Parse("(lambda (items) (length items))", scope);
  DefineIn(scope, "length", "(lambda (n) n)");
  DefineIn(scope, "x", "(lambda (n) (inc n))");
  EXPECT_EQ(Print(before, scope), "(lambda (xs) (builtin.length xs))");
  EXPECT_EQ(Parse(Print(before, scope), scope), before);
  EXPECT_EQ(Reprinted("(lambda (n) (x n))", scope), "(lambda (y) (x y))");
  for (const char* text : {"", "12", "lambda", "a (b)", "builtin.map", "?"})
    EXPECT_TRUE(IsValidName(ToValidName(text))) << text;
}

TEST(Syntax, ARenamedFunctionAnswersToBothNames) {
  Scope scope;
  scope.Bind("new", DefineIn(scope, "old", "(lambda (n) (* n n))"));
  EXPECT_EQ(Reprinted("(old 3)", scope), "(new 3)");
}

TEST(Syntax, RefusalsNameTheCause) {
  const auto refusal = [](const std::string& text) {
    return RefusalOf([&] { InferType(Parse(text, {})); });
  };
  EXPECT_EQ(refusal("(lambda (x) (cons x))"),
            "cons takes 2 arguments, not 1 (at character 20 of the program)");
  EXPECT_EQ(refusal("(+ 1 \"a\")"), "type error: + needs int, but gets str");
  EXPECT_THAT(refusal("(car y)"), HasSubstr("unknown name \"y\""));
  EXPECT_THAT(refusal("(car nil"), HasSubstr("a ) is missing"));
  EXPECT_THAT(refusal("(car nil))"), HasSubstr("one ) too many"));
  EXPECT_THAT(refusal("\"abc"), HasSubstr("a quote is not closed"));
  EXPECT_THAT(refusal("[1 2]"), HasSubstr("(list a b ...)"));
  EXPECT_THAT(refusal("(inc ?)"), HasSubstr("only a sketch"));
  EXPECT_THAT(refusal("9223372036854775808"), HasSubstr("64 bits"));
  EXPECT_THAT(refusal(std::string(100'000, '(')), HasSubstr("nest at most"));
  EXPECT_THAT(refusal("(lambda (f) (f f))"), HasSubstr("type error"));
  EXPECT_THAT(refusal("(get 2 (tuple 1 2))"), HasSubstr("a tuple with a field 2"));
  EXPECT_THAT(refusal("(= inc dec)"), HasSubstr("functions cannot be compared"));
  EXPECT_THAT(refusal("(sort (list inc dec))"), HasSubstr("functions cannot be compared"));
  EXPECT_THAT(RefusalOf([] { ParseType("[integer] -> int"); }),
              HasSubstr("unknown type \"integer\""));
}

TEST(Inference, FindsTheMostGeneralType) {
  EXPECT_EQ(TypeOf("(lambda (f xs) (fold (lambda (x r) (cons (f x) r)) nil xs))"),
            "(a -> b) -> [a] -> [b]");
  EXPECT_EQ(TypeOf("(lambda (xs ys) (map (lambda (p) (get 1 p)) (zip xs ys)))"),
            "[a] -> [b] -> [b]");
  EXPECT_EQ(TypeOf("(lambda (t) (+ (get 0 t) (get 2 t)))"), "(int, a, int) -> int");
  EXPECT_EQ(Unify(ParseType("[a] -> a"), ParseType("a -> int")), ParseType("[int] -> int"));
  EXPECT_EQ(Unify(ParseType("a -> a"), ParseType("[a] -> a")), std::nullopt);
}

}  // namespace
}  // namespace levin
