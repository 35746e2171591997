#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fmt/core.h"
#include "tests/scheduler/learning/classroom.h"

namespace levin::test {
namespace {

double FittedBits(Classroom& room, const std::string& task, std::string_view function) {
  const std::vector<Pricing> pricings =
      room.learner().Pricings(room.Key(task), 1 << 18, Pass::kDeep);
  for (const auto& [offered, bits] : pricings.front().vocabulary->functions) {
    if (offered == room.learner().scope().Find(function)) return bits;
  }
  throw std::out_of_range(std::string(function));
}

TEST(Pricing, PartOfEveryLargeBudgetIgnoresWhatWasLearnt) {
  Classroom room;
  room.Solve("cube", "int -> int", "(lambda (x) (* x (* x x)))");
  const TaskKey key = room.Pose("open", "int -> int", "(lambda (x) (+ x 5))");
  const auto plain = room.learner().Pricings(key, 1 << 24, Pass::kDeep).at(0).vocabulary;
  room.Promote();

  double total = 0;
  double plain_part = 0;
  for (const Pricing& pricing : room.learner().Pricings(key, 1 << 24, Pass::kDeep)) {
    total += pricing.fraction;
    if (PriceList(*pricing.vocabulary).table() == PriceList(*plain).table())
      plain_part += pricing.fraction;
  }
  EXPECT_DOUBLE_EQ(total, 1);
  EXPECT_GE(plain_part, 0.125);
}

TEST(Pricing, ATaskNeverSeesWhatRestsOnItsOwnSolution) {
  Classroom room;
  room.Solve("cube", "int -> int", "(lambda (x) (* x (* x x)))");
  room.Promote();
  room.Solve("ninth", "int -> int", "(lambda (x) (cube (cube x)))");
  room.Solve("apart", "int -> int", "(lambda (x) (+ x (- x 1)))");
  room.Promote();
  EXPECT_FALSE(room.Price("cube", "cube"));
  EXPECT_FALSE(room.Price("cube", "ninth"));
  EXPECT_TRUE(room.Price("cube", "apart"));
  EXPECT_TRUE(room.Price("ninth", "cube"));
}

TEST(Pricing, TheRivalOfADoubtfulSolutionIsOfferedToOtherTasks) {
  Classroom room({.mining = false});
  const TaskKey vague = room.Solve("vague", "int -> int", "(lambda (x) (if (< x 20) (* x x) 0))");
  room.Tell("vague", "(lambda (x) (if (< x 20) (* x x) 1))");
  const TaskKey open = room.Pose("open", "int -> int", "(lambda (x) (+ x 5))");
  room.Promote();
  const FunctionPtr rival =
      Function::Define(room.learner().BestProgramsOf(vague)->programs.at(1).program);
  const auto is_offered_to = [&](TaskKey key) {
    const auto vocabulary = room.learner().Pricings(key, 1 << 24, Pass::kDeep).front().vocabulary;
    return PriceList(*vocabulary).Lists(*rival);
  };
  EXPECT_TRUE(is_offered_to(open));
  EXPECT_FALSE(is_offered_to(vague));
}

TEST(Pricing, WeightsFollowTheSolutionsOfSimilarTasks) {
  Classroom room({.reuse = false, .mining = false});
  for (int n = 2; n < 8; ++n) {
    room.Solve(fmt::format("number{}", n), "int -> int",
               fmt::format("(lambda (x) (* x (* x {})))", n));
    room.Solve(fmt::format("list{}", n), "[int] -> [int]",
               fmt::format("(lambda (xs) (cons (- (- (car xs) {}) 1) xs))", n));
  }
  room.Pose("number", "int -> int", "(lambda (x) (+ x 9))");
  room.Pose("list", "[int] -> [int]", "(lambda (xs) (cons 9 xs))");
  room.Promote();
  EXPECT_LT(FittedBits(room, "number", "*"), 5);
  EXPECT_GT(FittedBits(room, "number", "+"), 5);
  EXPECT_LT(FittedBits(room, "number", "*"), FittedBits(room, "number", "-"));
  EXPECT_GT(FittedBits(room, "list", "*"), FittedBits(room, "list", "-"));

  room.Restart({.reuse = false, .mining = false, .weights = false});
  EXPECT_EQ(FittedBits(room, "number", "*"), 5);
}

TEST(Pricing, TheSelectionFromALargeLibraryGrowsWithTheBudget) {
  Classroom room({.mining = false});
  for (int n = 2; n < 200; ++n) {
    room.Solve(fmt::format("times{}", n), "int -> int",
               fmt::format("(lambda (x) (* x (+ x {})))", n));
  }
  room.Solve("shrink", "[int] -> [int]", "(lambda (xs) (cdr (cdr (cdr (cdr xs)))))");
  const TaskKey key = room.Pose("open", "[int] -> [int]", "(lambda (xs) (cdr (cdr (cdr xs))))");
  room.Promote();

  const auto offered = [&](uint64_t steps) {
    return room.learner().Pricings(key, steps, Pass::kDeep).front().vocabulary->functions.size() -
           SmallBackground().vocabulary.functions.size();
  };
  EXPECT_LT(offered(1 << 16), 32);
  EXPECT_EQ(offered(uint64_t{1} << 40), 199);
  EXPECT_EQ(offered(UINT64_MAX), 199);
  EXPECT_GT(FittedBits(room, "open", "shrink"), 0) << "the most similar is among the first";
}

TEST(Pricing, AsTheLibraryGrowsACallCostsMoreAndStoredProgramsAreRankedAgain) {
  Classroom room({.mining = false});
  room.Solve("cube", "int -> int", "(lambda (x) (* x (* x x)))");
  room.Promote();
  const TaskKey key = room.Solve("ninth", "int -> int", "(lambda (x) (cube (cube x)))");
  room.Promote();
  const auto bits = [&] { return room.learner().BestProgramsOf(key)->best()->verdict.bits; };
  EXPECT_EQ(bits(), 7 + 7 + 1);
  for (int n = 2; n < 300; ++n) {
    room.Solve(fmt::format("times{}", n), "int -> int", fmt::format("(lambda (x) (* x {}))", n));
  }
  room.Promote();
  EXPECT_EQ(bits(), 10 + 10 + 1);
}

TEST(Pricing, ABankWithManyWrongExamplesLearnsToExpectThem) {
  Classroom room;
  const auto solve_spoilt = [&](int n) {
    const std::string name = fmt::format("times{}", n);
    const std::string program = fmt::format("(lambda (x) (* x {}))", n);
    room.Pose(name, "int -> int", program, Datum::Int(-1));
    room.Tell(name, program);
    room.Promote();
  };
  const auto bits = [&] {
    return room.learner().BestProgramsOf(room.Key("times11"))->best()->verdict.bits;
  };
  const auto part_searched = [&] {
    double part = 0;
    for (const Pricing& pricing :
         room.learner().Pricings(room.Key("times11"), 1 << 30, Pass::kDeep))
      part += pricing.fraction;
    return part;
  };
  const auto doubt = [&] {
    return 1 - room.learner().BestProgramsOf(room.Key("times11"))->best()->verdict.confidence;
  };
  solve_spoilt(11);
  const double alone = bits();
  EXPECT_GT(part_searched(), 1.0 / 8);
  EXPECT_DOUBLE_EQ(part_searched(), doubt());
  for (int n = 12; n < 30; ++n) solve_spoilt(n);
  for (int restart = 0; restart < 2; ++restart, room.Restart()) {
    EXPECT_DOUBLE_EQ(bits(), alone - 4);
    EXPECT_LT(part_searched(), 1.0 / 16);
    EXPECT_DOUBLE_EQ(part_searched(), doubt());
  }

  for (int n = 12; n < 30; ++n) room.Delete(fmt::format("times{}", n));
  room.Promote();
  EXPECT_DOUBLE_EQ(bits(), alone);
}

TEST(Pricing, BeingAnotherTasksSolutionCostsMoreThanCallingIt) {
  Classroom room({.mining = false});
  room.Solve("long", "int -> int", "(lambda (x) (* x (* x (* x (* x x)))))");
  room.Promote();
  const TaskKey same = room.Solve("same", "int -> int", "(lambda (x) (long x))");
  const TaskKey more = room.Solve("more", "int -> int", "(lambda (x) (+ x (long x)))");
  EXPECT_EQ(room.learner().BestProgramsOf(same)->best()->verdict.bits, 7 + 1 + 7);
  const TaskKey veiled = room.Solve("veiled", "int -> int", "(lambda (x) (long (- (+ x x) x)))");
  EXPECT_EQ(room.learner().BestProgramsOf(veiled)->best()->verdict.bits, 7 + 5 + 5 + 3 + 7);
  EXPECT_EQ(room.learner().BestProgramsOf(more)->best()->verdict.bits, 5 + 1 + 7 + 1);
}

TEST(Pricing, OnlyANewLibraryDeservesAPass) {
  Classroom room;
  const TaskKey open = room.Pose("open", "int -> int", "(lambda (x) (+ x 5))");
  const TaskKey easy = room.Solve("easy", "[int] -> [int]", "(lambda (xs) (cdr (cdr xs)))");
  const uint64_t version = room.learner().version();
  EXPECT_FALSE(room.learner().DeservesPass(open, version));
  room.Promote();
  EXPECT_TRUE(room.learner().DeservesPass(open, version));
  EXPECT_FALSE(room.learner().DeservesPass(easy, version));
  EXPECT_FALSE(room.learner().DeservesPass(open, room.learner().version()));
}

}  // namespace
}  // namespace levin::test
