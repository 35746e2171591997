#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/tools/engine/sample_bank.h"
#include "tests/tools/harness/process.h"

namespace levin::test {
namespace {

// Enough for attempts to be split into shares, and for passes with a new library.
constexpr int kRepeatSweeps = 9;

boost::json::value LearnSample(const std::string& threads, SampleTests tests, uint64_t shuffle) {
  TempBank bank;
  WriteSampleBank(bank, tests, shuffle);
  return LearnFor(bank, kRepeatSweeps, {"--threads", threads, "--memory", "256M"});
}

const boost::json::value& OnOneThread() {
  static const boost::json::value summary = LearnSample("1", SampleTests::kRight, 0);
  return summary;
}

TEST(RepeatabilityTest, ThreadsAndFileOrderChangeNothing) {
  EXPECT_EQ(OnOneThread().at("sweeps"), kRepeatSweeps);
  EXPECT_GE(OnOneThread().at("counts").at("solved").as_int64(), 10);
  EXPECT_FALSE(OnOneThread().at("library").as_array().empty());
  EXPECT_EQ(WhatWasLearnt(LearnSample("2", SampleTests::kRight, 1)), WhatWasLearnt(OnOneThread()));
  EXPECT_EQ(WhatWasLearnt(LearnSample("7", SampleTests::kRight, 2)), WhatWasLearnt(OnOneThread()));
}

TEST(RepeatabilityTest, CorruptedTestsChangeOnlyTheStatus) {
  const boost::json::value corrupted = LearnSample("2", SampleTests::kCorrupted, 0);
  EXPECT_EQ(WhatWasLearnt(corrupted), WhatWasLearnt(OnOneThread()));
  EXPECT_EQ(ProblemIn(OnOneThread(), "0/double").at("status"), "solved");
  EXPECT_EQ(ProblemIn(corrupted, "0/double").at("status"), "overfit");
}

TEST(RepeatabilityTest, AFinishedRunIsNotRunAgainAndQueriesAgreeWithIt) {
  TempBank bank;
  WriteSampleBank(bank);
  const std::string learnt = WhatWasLearnt(LearnFor(bank, 5));
  EXPECT_EQ(WhatWasLearnt(LearnFor(bank, 5)), learnt);
  EXPECT_EQ(WhatWasLearnt(StatusOf(bank)), learnt);
}

TEST(RepeatabilityTest, BudgetsGoOnFromWhereTheyWere) {
  const TempBank straight({{"p.yaml", HopelessProblem(1)}});
  const TempBank resumed({{"p.yaml", HopelessProblem(1)}});
  EXPECT_EQ(LearnFor(resumed, 3).at("sweeps"), 3);
  EXPECT_EQ(WhatWasLearnt(LearnFor(resumed, 7)), WhatWasLearnt(LearnFor(straight, 7)));
}

TEST(RepeatabilityTest, ProblemsWithTheSameExamplesAreSearchedOnce) {
  const TempBank one({{"a.yaml", HopelessProblem(1)}});
  const TempBank two(
      {{"a.yaml", HopelessProblem(1)}, {"b.yaml", "# Again\n" + HopelessProblem(1)}});
  EXPECT_EQ(LearnFor(two, 4).at("steps"), LearnFor(one, 4).at("steps"));
}

TEST(RepeatabilityTest, AnUntrustedAnswerRestsAfterAFewMoreDoublings) {
  const TempBank bank({{"tie.yaml", "examples: [{input: 2, output: 4}]"}});
  const boost::json::object tie = ProblemIn(LearnFor(bank, 40), "tie");
  EXPECT_EQ(tie.at("trusted"), false);
  EXPECT_EQ(tie.at("resting"), true);
  EXPECT_THAT(tie.at("sweeps").as_int64(), testing::AllOf(testing::Ge(5), testing::Le(15)));
}

TEST(TransferTest, AFrozenLibraryKeepsItsSolutionsUnderOtherPrimitives) {
  const TempBank bank({{"total.yaml", R"(
examples:
  - {input: [3, 9, 4], output: 16}
  - {input: [20, 7], output: 27}
  - {input: [5, 1, 8, 30], output: 44})"}});
  const auto program_after = [&](const std::vector<std::string>& flags) {
    return ProblemIn(LearnFor(bank, 12, flags), "total").at("program");
  };
  const boost::json::value folded = program_after({"--primitives", "magiclisper"});
  ASSERT_TRUE(folded.is_string());
  EXPECT_EQ(program_after({"--frozen"}), folded);
  EXPECT_EQ(program_after({}), "(lambda (xs) (sum xs))");
}

TEST(TransferTest, AFrozenLibraryIsUsedButNotChanged) {
  TempBank teacher;
  WriteSampleBank(teacher);
  const size_t entries = LearnFor(teacher, 6).at("library").as_array().size();
  const TempBank pupil({{"new.yaml", AdditionProblem(17)}});
  const boost::json::value summary = LearnFor(pupil, 12, {"--from", teacher.path(), "--frozen"});
  EXPECT_EQ(ProblemIn(summary, "new").at("status"), "solved");
  EXPECT_EQ(summary.at("library").as_array().size(), entries);

  const TempBank empty;
  const Exit exit = Levin({"learn", pupil.path(), "--from", empty.path()});
  EXPECT_EQ(exit.status, 2);
  EXPECT_THAT(exit.err, testing::HasSubstr("nothing has been learnt"));
}

}  // namespace
}  // namespace levin::test
