#include "interpreter/behaviour.h"

#include <gtest/gtest.h>

#include "interpreter/rewrite.h"
#include "tests/interpreter/programs.h"
#include "tests/interpreter/random_program.h"

namespace levin {
namespace {

FunctionPtr Defined(std::string_view code) {
  Scope scope;
  return DefineIn(scope, "self", code);
}

std::string LikenessOf(std::string_view code) {
  const std::optional<Role> role = RoleOf(Defined(code));
  if (!role) return "nothing";
  std::string text(role->builtin->builtin_name());
  for (const uint32_t place : role->order) text += " " + std::to_string(place);
  return text;
}

TEST(Behaviour, KnowsABuiltinWhateverItIsWrittenWith) {
  EXPECT_EQ(LikenessOf("(lambda (xs f) (if (null? xs) nil (cons (f (car xs)) (self (cdr xs) f))))"),
            "map 1 0");
  EXPECT_EQ(
      LikenessOf("(lambda (p xs) (paralist (lambda (h t r) (if (p h) (cons h r) r)) xs nil))"),
      "filter 0 1");
  EXPECT_EQ(LikenessOf("(lambda (xs ys) (fold cons xs ys))"), "append 1 0");
  EXPECT_EQ(LikenessOf("(lambda (a b) (if (< a b) a b))"), "min 0 1");
  EXPECT_EQ(LikenessOf("(lambda (f xs) (reverse (map f xs)))"), "nothing");
  // It differs on negative counts, which is no reason to go without the rule.
  EXPECT_EQ(LikenessOf("(lambda (n xs) (if (or (= n 0) (null? xs)) nil "
                       "(cons (car xs) (self (dec n) (cdr xs)))))"),
            "take 0 1");
}

TEST(Behaviour, IsNotFooledByLiteralsThatSmallInputsNeverMeet) {
  for (const char* code :
       {R"((lambda (s) (split "/" s)))", R"((lambda (s) (trim (replace "<br>" "" s))))",
        "(lambda (x) (if (= x 86400) 0 (inc x)))", "(lambda (xs) (reverse (take 100 xs)))",
        "(lambda (p xs) (filter p (take 30 xs)))"}) {
    EXPECT_NE(LikenessOf(code), "nothing") << code;
    EXPECT_EQ(SureRoleOf(Defined(code)), nullptr) << code;
  }
  const FunctionPtr path = Defined(R"((lambda (s) (last (split "/" s))))");
  EXPECT_FALSE(BehaveAlike(path, Defined(R"((lambda (s) (last (split ":" s))))")));
  EXPECT_TRUE(BehaveAlike(path, Defined(R"((lambda (s) (car (reverse (split "/" s)))))")));
}

TEST(Behaviour, FingerprintsFollowResults) {
  EXPECT_EQ(Fingerprint(Defined("(lambda (xs) (fold + 0 xs))")),
            Fingerprint(Defined("(lambda (xs) (sum (reverse xs)))")));
  EXPECT_NE(Fingerprint(Defined("(lambda (xs) (cdr xs))")),
            Fingerprint(Defined("(lambda (xs) (drop 1 xs))")));
}

TEST(Inlining, KeepsEveryValueAndEveryFailure) {
  Scope scope;
  std::vector<FunctionPtr> functions(Builtins().begin(), Builtins().end());
  for (const char* code : {"(lambda (a b) a)", "(lambda (c a b) (if c a b))",
                           "(lambda (x xs) (map (lambda (y) x) xs))", "(lambda (f x) (f (f x)))",
                           "(lambda (p q) (or p q))"}) {
    functions.insert(functions.end(), 6, Defined(code));
  }
  ProgramGenerator generator(3, functions);
  for (int round = 0; round < 400; ++round) {
    const Type type = generator.ProgramType();
    const Term program = generator.Program(type);
    const Term inlined = Inline(program, [](const Function&) { return true; });
    ASSERT_TRUE(Callees(inlined).empty());
    Evaluator before(program);
    Evaluator after(inlined);
    const std::vector<Datum> arguments = generator.Arguments(type);
    const Value expected = before.Run(arguments);
    const Value value = after.Run(arguments);
    if (expected.gave_up() || value.gave_up()) continue;
    EXPECT_TRUE(expected.failed() ? value.failed() : Equal(value, expected))
        << Print(inlined, scope, type);
  }
}

}  // namespace
}  // namespace levin
