#include "scheduler/learning/guide/guide.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fmt/core.h"
#include "interpreter/evaluator.h"
#include "interpreter/inference.h"
#include "interpreter/random_data.h"
#include "scheduler/learning/guide/practice.h"
#include "tests/scheduler/learning/classroom.h"

namespace levin::test {
namespace {

constexpr LearningOptions kWeightsOnly = {.reuse = false, .mining = false};

// Problems of one type: some only drop items, and the others work on each.
void SolveTwoFamilies(Classroom& room) {
  for (int n = 2; n < 22; ++n) {
    room.Solve(fmt::format("some{}", n), "[int] -> [int]",
               fmt::format("(lambda (xs) (fold (lambda (x r) (if (< (mod x {}) 1) r (cons x r))) "
                           "nil xs))",
                           n));
    room.Solve(fmt::format("each{}", n), "[int] -> [int]",
               fmt::format("(lambda (xs) (fold (lambda (x r) (cons (* x {}) r)) nil xs))", n));
  }
}

void PoseOneOfEach(Classroom& room) {
  room.Pose("some", "[int] -> [int]", "(lambda (xs) (filter (lambda (x) (< 2 x)) xs))");
  room.Pose("each", "[int] -> [int]", "(lambda (xs) (map (lambda (x) (* x 23)) xs))");
}

// In the part of an attempt that uses what was learnt.
double GuidedBits(Classroom& room, const std::string& task, std::string_view function) {
  const auto vocabulary =
      room.learner().Pricings(room.Key(task), 1 << 20, Pass::kDeep)[0].vocabulary;
  return std::ranges::find(vocabulary->functions, room.learner().scope().Find(function),
                           &Vocabulary::PricedFunction::function)
      ->bits;
}

TEST(Guide, PricesFollowTheExamplesOfAnUnseenProblem) {
  Classroom room(kWeightsOnly);
  SolveTwoFamilies(room);
  room.Promote();
  PoseOneOfEach(room);
  EXPECT_LT(GuidedBits(room, "some", "if") + 0.5, GuidedBits(room, "each", "if"));
  EXPECT_LT(GuidedBits(room, "each", "*") + 0.5, GuidedBits(room, "some", "*"));
}

TEST(Guide, RepeatsIsStoredAndTravels) {
  Classroom first(kWeightsOnly);
  Classroom second(kWeightsOnly);
  for (Classroom* room : {&first, &second}) {
    SolveTwoFamilies(*room);
    room->Promote();
    PoseOneOfEach(*room);
  }
  const double bits = GuidedBits(first, "some", "if");
  second.Restart(kWeightsOnly);
  EXPECT_EQ(GuidedBits(second, "some", "if"), bits);

  Classroom other({.reuse = false, .mining = false, .frozen = true});
  other.learner().Import(first.Records());
  PoseOneOfEach(other);
  EXPECT_EQ(GuidedBits(other, "some", "if"), bits);

  first.Restart({.reuse = false, .mining = false, .weights = false});
  EXPECT_EQ(GuidedBits(first, "some", "if"), 5);
}

TEST(Guide, TrainingStopsWhenAsked) {
  const std::vector<Guide::Lesson> lessons = {{{1, 2}, {{1}, {1}}}};
  EXPECT_FALSE(Guide::Train({7}, lessons, 10, 1, [] { return false; }));
}

TEST(Guide, PracticeProblemsAreWellTypedAndTrue) {
  const Vocabulary vocabulary = SmallBackground().vocabulary;
  Random random(5);
  for (const char* type :
       {"int -> int", "[int] -> [int]", "int -> [[int]] -> [int]", "[int] -> bool"}) {
    Task model;
    model.type = ParseType(type);
    model.examples.resize(3);
    size_t kept = 0;
    for (int draw = 0; draw < 400; ++draw) {
      for (Example& example : model.examples) {
        example.inputs.clear();
        for (const Type parameter : model.type.parameters())
          example.inputs.push_back(RandomDatum(parameter, random));
      }
      const std::optional<PracticeProblem> problem = DrawPracticeProblem(model, vocabulary, random);
      if (!problem) continue;
      ++kept;
      ASSERT_TRUE(TryInferType(problem->program, model.type));
      Evaluator evaluator(problem->program);
      for (const Example& example : problem->task.examples)
        EXPECT_TRUE(Equal(evaluator.Run(example.inputs), example.output.value()));
      EXPECT_NE(FeaturesOf(problem->task), FeaturesOf(model.type));
    }
    EXPECT_GT(kept, 0) << type;
  }
}

}  // namespace
}  // namespace levin::test
