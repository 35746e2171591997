#include "scheduler/learning/mining/mining.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "interpreter/behaviour.h"
#include "interpreter/builtins.h"
#include "interpreter/evaluator.h"
#include "interpreter/inference.h"
#include "interpreter/parser.h"
#include "interpreter/printer.h"
#include "interpreter/random_data.h"

namespace levin {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

// Seeded programs from [int] to [int], full of calls that can fail under `if` and in lambdas.
class RiskyPrograms {
 public:
  explicit RiskyPrograms(uint64_t seed) : random_(seed) {}

  std::string Next() { return fmt::format("(lambda (xs) {})", List(3)); }

 private:
  std::string Number(int depth) {
    if (depth == 0)
      return in_lambda_ && random_.Below(2) == 0 ? "x" : std::to_string(random_.Below(3));
    const std::string list = List(depth - 1);
    const std::string number = Number(depth - 1);
    switch (random_.Below(5)) {
      case 0:
        return fmt::format("(car {})", list);
      case 1:
        return fmt::format("(+ {} (length xs))", number);
      case 2:
        return fmt::format("(if (and (< 1 (length xs)) (< 0 {})) 1 0)", number);
      case 3:
        return fmt::format("(nth {} {})", number, list);
      default:
        return Number(0);
    }
  }

  std::string List(int depth) {
    if (depth == 0) return random_.Below(8) == 0 ? "(fail)" : "xs";
    const std::string list = List(depth - 1);
    const size_t form = random_.Below(5);
    const bool outer = std::exchange(in_lambda_, in_lambda_ || form < 2);
    const std::string number = Number(depth - 1);
    in_lambda_ = outer;
    switch (form) {
      case 0:
        return fmt::format("(fold (lambda (x acc) (cons {} acc)) nil {})", number, list);
      case 1:
        return fmt::format("(filter (lambda (x) (< (+ x 1) {})) {})", number, list);
      case 2:
        return fmt::format("(if (null? xs) nil (cons {} {}))", number, list);
      case 3:
        return fmt::format("(cdr {})", list);
      default:
        return "xs";
    }
  }

  Random random_;
  bool in_lambda_ = false;
};

Vocabulary FourBitBuiltins() {
  Vocabulary vocabulary;
  for (const FunctionPtr& builtin : Builtins()) vocabulary.functions.push_back({builtin, 4});
  return vocabulary;
}

class MiningTest : public testing::Test {
 protected:
  using Texts = std::vector<std::string>;

  std::vector<TaskPrograms> Tasks(const Texts& texts) const {
    std::vector<TaskPrograms> tasks;
    for (const std::string& text : texts) {
      const Term program = Parse(text, scope_);
      tasks.push_back({.type = Ground(InferType(program)), .programs = {program}});
    }
    return tasks;
  }

  std::vector<TaskPrograms> RiskyTasks(uint64_t seed, int count) const {
    RiskyPrograms programs(seed);
    std::vector<TaskPrograms> tasks(count, {.type = ParseType("[int] -> [int]"), .programs = {}});
    for (TaskPrograms& task : tasks) {
      for (uint64_t i = 0; i <= seed % 2; ++i)
        task.programs.push_back(Parse(programs.Next(), scope_));
    }
    return tasks;
  }

  MiningResult Mine(const std::vector<TaskPrograms>& tasks) const {
    return MineAbstractions(tasks, prices_, options_).value();
  }

  static std::vector<FunctionPtr> Functions(const MiningResult& result) {
    std::vector<FunctionPtr> functions;
    functions.reserve(result.abstractions.size());
    for (const MinedAbstraction& mined : result.abstractions) functions.push_back(mined.function);
    return functions;
  }

  static PriceList PricesWith(const std::vector<FunctionPtr>& functions, double bits) {
    Vocabulary vocabulary = FourBitBuiltins();
    for (const FunctionPtr& function : functions) vocabulary.functions.push_back({function, bits});
    return PriceList(vocabulary);
  }

  // Rewrites one program with the function `f`.
  std::string RewriteText(const std::string& code, const std::string& program) {
    const std::vector<FunctionPtr> functions = {Function::Define(Parse(code, scope_))};
    scope_.Bind("f", functions.front());
    const auto tasks = RewriteWith(functions, Tasks({program}), PricesWith(functions, 1));
    return Print(tasks.front().programs.front(), scope_);
  }

  std::string Reprint(const std::string& text) const { return Print(Parse(text, scope_), scope_); }

  void ExpectSameBehaviour(const Term& before, const Term& after) const {
    Evaluator expected(before);
    Evaluator actual(after);
    Random random(1);
    for (int i = 0; i < 20; ++i) {
      const std::vector input = {i == 0 ? Datum() : RandomDatum(ParseType("[int]"), random)};
      const Value want = expected.Run(input);
      const Value got = actual.Run(input);
      ASSERT_TRUE(want.failed() ? got.failed() : !got.failed() && Equal(want, got))
          << Print(before, scope_);
    }
  }

  // Returns how many programs differ.
  int ExpectSameBehaviour(const std::vector<TaskPrograms>& before,
                          const std::vector<TaskPrograms>& after) const {
    int rewritten = 0;
    for (size_t task = 0; task < before.size(); ++task) {
      for (size_t i = 0; i < before[task].programs.size(); ++i) {
        const Term& program = after.at(task).programs.at(i);
        EXPECT_TRUE(TryInferType(program, before[task].type));
        ExpectSameBehaviour(before[task].programs[i], program);
        rewritten += static_cast<int>(program != before[task].programs[i]);
      }
    }
    return rewritten;
  }

  static double LeastBits(const std::vector<TaskPrograms>& tasks, const PriceList& prices) {
    const auto bits = [&](const Term& program) { return prices.Bits(program); };
    double total = 0;
    for (const TaskPrograms& task : tasks) total += bits(std::ranges::min(task.programs, {}, bits));
    return total;
  }

  Scope scope_;
  PriceList prices_{FourBitBuiltins()};
  MiningOptions options_;
};

class MiningFoldsTest : public MiningTest, public testing::WithParamInterface<std::string> {};

TEST_P(MiningFoldsTest, FindsMapAndFilterAtTheirMostGeneralTypes) {
  const auto fold = [](const std::string& step) {
    return fmt::format(fmt::runtime(GetParam()), step);
  };
  Texts texts;
  for (const char* item : {"(+ x 1)", "(* x x)", "(- 0 x)", "(length x)", "(not x)", "(car x)"}) {
    texts.push_back(fold(fmt::format("(cons {} acc)", item)));
  }
  for (const char* test :
       {"(< x 2)", "(= 3 x)", "(null? x)", "(or x x)", "(nth 4 x)", "(prime? x)"}) {
    texts.push_back(fold(fmt::format("(if {} (cons x acc) acc)", test)));
  }
  options_.call_bits = 4;
  Texts found;
  for (const FunctionPtr& function : Functions(Mine(Tasks(texts)))) {
    const std::optional<Role> role = RoleOf(function);
    ASSERT_TRUE(role) << Print(function->code(), scope_);
    found.push_back(
        fmt::format("{}: {}", role->builtin->builtin_name(), ToString(function->type())));
  }
  EXPECT_THAT(found, UnorderedElementsAre("map: (a -> b) -> [a] -> [b]",
                                          "filter: (a -> bool) -> [a] -> [a]"));
}

INSTANTIATE_TEST_SUITE_P(Morphisms, MiningFoldsTest,
                         testing::Values("(lambda (xs) (fold (lambda (x acc) {}) nil xs))",
                                         "(lambda (xs) (paralist (lambda (x t acc) {}) xs nil))"));

TEST_F(MiningTest, RewritesKeepBehaviourAndGainsAreTrue) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    const std::vector<TaskPrograms> tasks = RiskyTasks(seed, 60);
    const MiningResult result = Mine(tasks);
    EXPECT_GT(ExpectSameBehaviour(tasks, result.tasks), 20);

    const PriceList prices = PricesWith(Functions(result), options_.call_bits);
    double saved = LeastBits(tasks, prices) - LeastBits(result.tasks, prices);
    for (const MinedAbstraction& mined : result.abstractions) {
      EXPECT_GT(mined.saved_bits, 0);
      saved -= prices.Bits(mined.function->code()) + mined.saved_bits;
    }
    EXPECT_NEAR(saved, 0, 1e-6);

    const std::vector<TaskPrograms> unseen = RiskyTasks(seed + 100, 60);
    EXPECT_GT(ExpectSameBehaviour(unseen, RewriteWith(Functions(result), unseen, prices)), 10);
  }
}

TEST_F(MiningTest, WhatMayFailIsNotLiftedOutOfABranchOrALambda) {
  const std::string guard = "(lambda (xs n) (if (null? xs) 0 n))";
  const std::string safe = RewriteText(guard, "(lambda (xs) (if (null? xs) 0 7))");
  EXPECT_EQ(safe, Reprint("(lambda (xs) (f xs 7))"));
  for (const char* program :
       {"(lambda (xs) (if (null? xs) 0 (car xs)))", "(lambda (xs) (if (null? xs) 0 (fail)))"}) {
    EXPECT_EQ(RewriteText(guard, program), Reprint(program));
  }
  const std::string program = "(lambda (xs) (map (lambda (x) (+ x (car xs))) xs))";
  EXPECT_EQ(RewriteText("(lambda (n xs) (map (lambda (x) (+ x n)) xs))", program),
            Reprint(program));
}

TEST_F(MiningTest, OneArgumentNeverStandsForTwoTypes) {
  const std::string twice = "(lambda (a x y) (+ (length (cons x a)) (length (cons y a))))";
  const std::string mixed = "(lambda (n) (+ (length (cons 1 nil)) (length (cons true nil))))";
  EXPECT_EQ(RewriteText(twice, mixed), Reprint(mixed));
  EXPECT_EQ(RewriteText(twice, "(lambda (n) (+ (length (cons 1 nil)) (length (cons 2 nil))))"),
            Reprint("(lambda (n) (f nil 1 2))"));
}

TEST_F(MiningTest, ATaskCountsOnce) {
  const std::string program = "(lambda (xs) (+ (car xs) (car (cdr (cdr xs)))))";
  std::vector<TaskPrograms> tasks = Tasks({program, program});
  EXPECT_EQ(Mine(tasks).abstractions.size(), 1);
  tasks.front().programs.push_back(tasks.back().programs.front());
  tasks.back().programs.clear();
  EXPECT_THAT(Mine(tasks).abstractions, IsEmpty());
}

TEST_F(MiningTest, LeavesARecursiveProgramAlone) {
  const Term code =
      Parse("(lambda (xs) (if (null? xs) 0 (+ 1 (self (cdr xs)))))", scope_, {.self = "self"});
  const std::vector<TaskPrograms> tasks(5, {.type = InferType(code), .programs = {code}});
  EXPECT_THAT(Mine(tasks).tasks.front().programs, ElementsAre(code));
}

TEST_F(MiningTest, KeepsToItsBudgetAndStopsWhenTold) {
  const std::vector<TaskPrograms> tasks = RiskyTasks(0, 500);
  options_.steps = 100'000;
  const MiningResult result = Mine(tasks);
  EXPECT_LT(result.steps, 110'000);
  EXPECT_FALSE(result.abstractions.empty());
  EXPECT_FALSE(MineAbstractions(tasks, prices_, options_, [] { return false; }));
}

}  // namespace
}  // namespace levin
