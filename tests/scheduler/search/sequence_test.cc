#include <gtest/gtest.h>

#include "scheduler/search/sequence/recurrence.h"
#include "scheduler/search/sequence/relation.h"
#include "tests/scheduler/search/searching.h"

namespace levin::search {
namespace {

StepMeter AmpleMeter() {
  return {{.steps = 1 << 24, .table_bytes = 0, .attempt_steps = 1 << 24, .example_weight = 2},
          kNeverStop};
}

std::optional<Term> RecurrenceFor(const Task& task) {
  StepMeter meter = AmpleMeter();
  return FindRecurrence(SequenceOf(task).value(), meter);
}

TEST(Relation, FindsTheLeastWholeFactors) {
  const auto at = [](size_t row, size_t column) {
    const auto x = static_cast<Wide>(row);
    return std::array<Wide, 4>{1, x, x * x, (x * (x + 1) / 2) - 5}.at(column);
  };
  StepMeter meter = AmpleMeter();
  EXPECT_EQ(FindRelation({6, 4, at}, 3, meter), (std::vector<int64_t>{10, -1, -1, 2}));
  EXPECT_EQ(FindRelation({6, 3, at}, 2, meter), std::nullopt);
}

TEST(Recurrence, PredictsLaterTermsOfEachShape) {
  for (const std::string program : {
           "(lambda (n) (div (* n (* (+ n 7) (- n 2))) 2))",
           "(lambda (n) (+ (pow 3 n) (* n n)))",
           "(lambda (n) (if (< n 2) 77 (pow 2 n)))",
           "(lambda (n) (+ (* 5 n) (nth (mod n 15) (list 3 9 1 8 0 7 7 2 9 4 0 6 1 8 5))))",
           "(lambda (n) (recur (lambda (i a) (div (* (- (* 4 i) 2) (last a)) i)) (list 1) n))",
       }) {
    for (const int64_t start : {0, 1}) {
      const std::optional<Term> found = RecurrenceFor(SequenceTask(program, 24, start));
      ASSERT_TRUE(found) << program;
      EXPECT_TRUE(Fits(SequenceTask(program, 30, start), *found)) << Print(*found, {});
    }
  }
}

TEST(Recurrence, RecoversRandomCoefficients) {
  Random random(1);
  const auto draw = [&] { return std::to_string(static_cast<int>(random.Below(7)) - 3); };
  for (int round = 0; round < 100; ++round) {
    std::string sum = draw();
    std::string first;
    for (size_t lag = 1 + random.Below(6); lag > 0; --lag) {
      sum = fmt::format("(+ {} (* {} (nth (- i {}) a)))", sum, draw(), lag);
      first += " " + draw();
    }
    const std::string program =
        fmt::format("(lambda (n) (recur (lambda (i a) {}) (list{}) n))", sum, first);
    const std::optional<Term> found = RecurrenceFor(SequenceTask(program, 24));
    ASSERT_TRUE(found) << program;
    EXPECT_TRUE(Fits(SequenceTask(program, 28), *found)) << program;
  }
}

TEST(Recurrence, FindsNoneInLargeRandomNumbers) {
  Random random(2);
  for (int round = 0; round < 20; ++round) {
    Sequence sequence;
    while (sequence.terms.size() < 24)
      sequence.terms.push_back(static_cast<int64_t>(random.Below(100'000)));
    StepMeter meter = AmpleMeter();
    EXPECT_FALSE(FindRecurrence(sequence, meter));
  }
}

TEST(Recurrence, SurvivesTheLargestIntegers) {
  const Task task = SequenceTask(
      "(lambda (n) (if (even? n) 9223372036854775807 (- -9223372036854775807 1)))", 24);
  EXPECT_TRUE(Fits(task, RecurrenceFor(task).value()));
}

TEST(Recurrence, IsARuleThatCanBeSwitchedOff) {
  const Task task = SequenceTask("(lambda (n) (+ (pow 3 n) (* 7 (pow -2 n))))", 20);
  const Vocabulary vocabulary = VocabularyOf("recur nth list + - * dec");
  EXPECT_TRUE(Fits(task, SweepTask(task, vocabulary, 18).program));
  EXPECT_FALSE(Fits(task, SweepTask(task, vocabulary, 18, RuleNamed("recurrence")).program));
}

}  // namespace
}  // namespace levin::search
