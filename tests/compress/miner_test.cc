#include "compress/miner.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ranges>

#include "tests/compress/random_corpus.h"

namespace levin::compress {
namespace {

using ::testing::ElementsAreArray;

MinerOptions UpTo(int abstractions) {
  MinerOptions options;
  options.max_abstractions = abstractions;
  return options;
}

std::vector<Program> InlineAll(Forest& forest, const Library& library) {
  std::vector<Program> programs(library.programs().begin(), library.programs().end());
  for (const Library::Stage& stage : std::views::reverse(library.stages())) {
    Inliner inliner(forest, stage.abstraction);
    for (Program& program : programs) program.tree = inliner(program.tree).value();
  }
  return programs;
}

// What a run finds, in a form that does not depend on node ids.
std::vector<std::pair<std::uint32_t, Cost>> Findings(unsigned seed, const MinerOptions& options) {
  Forest forest;
  const Library library =
      Mine(forest, RandomCorpus(forest, seed).Programs(60, 12), options).library;
  std::vector<std::pair<std::uint32_t, Cost>> findings;
  for (const Library::Stage& stage : library.stages()) {
    findings.emplace_back(forest[stage.abstraction.body].shape, stage.gain);
  }
  return findings;
}

class MinedCorpusTest : public testing::TestWithParam<unsigned> {
 protected:
  Forest forest_;
  std::vector<Program> programs_ =
      RandomCorpus(forest_, GetParam()).Programs(24, 12, 1 + GetParam() % 2);
  Library library_ = Mine(forest_, programs_, UpTo(GetParam() % 3 == 0 ? 100 : 5)).library;
};

TEST_P(MinedCorpusTest, InliningRestoresEveryProgram) {
  ASSERT_FALSE(library_.stages().empty());
  EXPECT_EQ(InlineAll(forest_, library_), programs_);
}

TEST_P(MinedCorpusTest, EveryAbstractionIsClosedAndPaysForItself) {
  Cost cost = TotalCost(forest_, library_.programs());
  Cost gain = 0;
  for (std::size_t i = 0; i < library_.stages().size(); ++i) {
    const Library::Stage& stage = library_.stages()[i];
    EXPECT_EQ(forest_[stage.abstraction.body].free, 0);
    EXPECT_GT(stage.gain, 0);
    if (const auto rest = library_.Without(i)) {
      EXPECT_GT(rest->cost(), library_.cost());
    }
    cost += forest_[stage.abstraction.body].cost;
    gain += stage.gain;
  }
  EXPECT_EQ(gain, TotalCost(forest_, programs_) - cost);
}

TEST_P(MinedCorpusTest, ApplyingTheLibraryGivesTheSamePrograms) {
  Library again(forest_, programs_);
  for (const Library::Stage& stage : library_.stages()) again.Add(stage.abstraction);
  EXPECT_THAT(again.programs(), ElementsAreArray(library_.programs()));
}

INSTANTIATE_TEST_SUITE_P(Seeds, MinedCorpusTest, testing::Range(0U, 30U));

TEST(MinerTest, ThreadsChangeNothing) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    MinerOptions single = UpTo(5);
    single.trials = 10;
    single.search.across_tasks = seed % 2 == 0;
    MinerOptions threaded = single;
    threaded.search.threads = 2 + static_cast<int>(seed % 3);
    EXPECT_EQ(Findings(seed, threaded), Findings(seed, single)) << seed;
  }
}

TEST(MinerTest, TrialsFindCheaperLibrariesThatStillRestoreThePrograms) {
  Cost saved = 0;
  for (unsigned seed = 0; seed < 12; ++seed) {
    Forest forest({}, seed % 3 == 0 ? Calls::kEtaLong : Calls::kBySubstitution);
    const std::vector<Program> programs = RandomCorpus(forest, seed).Programs(64, 10);
    MinerOptions options = UpTo(6);
    saved += Mine(forest, programs, options).library.cost();
    options.trials = 30;
    const Library library = Mine(forest, programs, options).library;
    saved -= library.cost();
    EXPECT_LE(library.stages().size(), 6);
    EXPECT_EQ(InlineAll(forest, library), programs) << seed;
  }
  EXPECT_GT(saved, 0);
}

TEST(MinerTest, FoldsALongRunOfOneSymbol) {
  Forest forest;
  const NodeId item = forest.NewSymbol(100);
  NodeId run = forest.NewSymbol(100);
  for (int i = 0; i < 1'600; ++i) run = forest.Apply(run, item);
  // Forty calls of an abstraction that adds forty items.
  EXPECT_EQ(Mine(forest, {{run, 0}}, UpTo(1)).library.cost(), 2 * (100 + 40 * 101));
}

TEST(MinerTest, ABudgetGivesTheBestSoFar) {
  Forest forest;
  const std::vector<Program> programs = RandomCorpus(forest, 1).Programs(200, 16);
  MinerOptions options = UpTo(10);
  const MinerResult full = Mine(forest, programs, options);
  options.step_budget = full.steps / 4;
  const MinerResult bounded = Mine(forest, programs, options);
  EXPECT_LT(bounded.steps, full.steps / 3);
  EXPECT_LT(bounded.library.cost(), TotalCost(forest, programs));
  EXPECT_EQ(InlineAll(forest, bounded.library), programs);
}

TEST(MinerTest, StopsAtTheFirstRefusal) {
  Forest forest;
  int calls = 0;
  MinerOptions options = UpTo(10);
  options.search.keep_going = [&] { return ++calls < 3; };
  EXPECT_TRUE(Mine(forest, RandomCorpus(forest, 1).Programs(200, 16), options).stopped);
  EXPECT_EQ(calls, 3);
}

TEST(MinerTest, OnlyATasksCheapestProgramCounts) {
  Forest forest;
  const NodeId leaf = forest.NewSymbol(100);
  NodeId large = leaf;
  for (int i = 0; i < 3; ++i) large = forest.Apply(large, forest.NewSymbol(100));
  const auto abstractions = [&](std::vector<Program> programs) {
    return Mine(forest, std::move(programs), UpTo(3)).library.stages().size();
  };
  EXPECT_EQ(abstractions({{large, 0}, {large, 1}}), 1);
  EXPECT_EQ(abstractions({{large, 0}, {large, 0}}), 0);
  EXPECT_EQ(abstractions({{large, 0}, {leaf, 0}, {large, 1}, {leaf, 1}}), 0);
}

}  // namespace
}  // namespace levin::compress
