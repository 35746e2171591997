#include "scheduler/engine/job_planner.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "scheduler/engine/bank_state.h"
#include "scheduler/engine/progress.h"
#include "tests/scheduler/engine/rig.h"

namespace levin::test {
namespace {

class PlannerRig : public RigPool {
 public:
  explicit PlannerRig(int sweeps, size_t threads = 1, std::map<TaskKey, TaskProgress> stored = {})
      : RigPool(threads), planner(learner, pool(), Options(), std::move(stored), 0) {
    planner.SetLimits(sweeps, kRigMemory);
  }

  TaskKey Attach(const ProblemPtr& problem, int priority = 0) {
    const std::shared_ptr<const Task> task(problem, &*problem->task);
    const TaskKey key = learner.AddProblem(task, problem->id, problem->name);
    planner.Attach(key, task, problem->id, priority);
    return key;
  }
  void Finish() { RunUntilIdle(planner); }
  uint32_t Level(TaskKey key) const { return planner.progress(key).spent.level; }
  uint64_t Steps(TaskKey key) const { return planner.progress(key).spent.steps; }

  // Called as each job is applied, and at the end of each sweep.
  std::function<void()> on_job = [] {};
  std::function<void()> on_sweep = [] {};
  Learner learner{BackgroundOf(ParseSettings("")), {.frozen = true}};
  JobPlanner planner;

 private:
  JobPlanner::Options Options() {
    JobPlanner::Options options;
    options.on_changes = [this](const Changes&) { on_job(); };
    options.on_sweep = [this] { on_sweep(); };
    options.cpu_seconds = [] { return 0.0; };
    return options;
  }
};

TEST(JobPlanner, ASweepEndsWhenEveryOpenTaskHasDoubled) {
  PlannerRig rig(5);
  const TaskKey a = rig.Attach(NoiseProblem("a"));
  const TaskKey b = rig.Attach(NoiseProblem("b"));
  std::vector<uint32_t> lowest;
  rig.on_sweep = [&] { lowest.push_back(std::min(rig.Level(a), rig.Level(b))); };
  rig.Finish();
  EXPECT_THAT(lowest, testing::ElementsAre(1, 2, 3, 4, 5));
  EXPECT_TRUE(rig.planner.IsResting(a));
  rig.planner.SetLimits(6, kRigMemory);
  EXPECT_FALSE(rig.planner.IsResting(a));
}

TEST(JobPlanner, ATrustedTaskRestsBeforeTheLimit) {
  PlannerRig rig(30);
  const TaskKey key = rig.Attach(EasyProblem("easy", 1));
  rig.Finish();
  EXPECT_TRUE(rig.learner.BestProgramsOf(key)->trusted());
  EXPECT_LT(rig.Level(key), 10);
}

TEST(JobPlanner, JobsCountInTheSameOrderOnAnyNumberOfThreads) {
  const auto history = [](size_t threads) {
    PlannerRig rig(8, threads);
    std::vector<TaskKey> keys = {rig.Attach(EasyProblem("easy", 77))};
    for (const char* id : {"a", "b", "c"}) keys.push_back(rig.Attach(NoiseProblem(id)));
    std::vector<uint64_t> steps;
    rig.on_job = [&] {
      for (const TaskKey key : keys) steps.push_back(rig.Steps(key));
    };
    rig.Finish();
    return steps;
  };
  const std::vector<uint64_t> alone = history(1);
  EXPECT_GT(alone.size(), 3 * 8 * 4);
  EXPECT_EQ(history(3), alone);
}

TEST(JobPlanner, ADetachedTaskGetsNothingAndLosesNothing) {
  PlannerRig rig(3);
  const TaskKey key = rig.Attach(NoiseProblem("a"));
  rig.Finish();
  rig.planner.SetLimits(4, kRigMemory);
  rig.planner.Advance();
  rig.planner.Detach(key);
  rig.Finish();
  const uint32_t level = rig.Level(key);
  EXPECT_GE(level, 3);
  rig.planner.SetLimits(5, kRigMemory);
  rig.Finish();
  EXPECT_EQ(rig.Level(key), level);
  rig.Attach(NoiseProblem("a"));
  EXPECT_EQ(rig.Level(key), level);
  rig.Finish();
  EXPECT_EQ(rig.Level(key), 5);
}

TEST(JobPlanner, EachLanguageHasItsOwnBudget) {
  PlannerRig rig(4);
  const TaskKey key = rig.Attach(NoiseProblem("a"));
  rig.Finish();
  rig.planner.SwitchLanguage(1, 2);
  EXPECT_EQ(rig.Level(key), 0);
  rig.planner.SwitchLanguage(2, 1);
  EXPECT_EQ(rig.Level(key), 4);
}

TEST(JobPlanner, GoesOnFromStoredProgressAsIfItHadNotStopped) {
  PlannerRig first(3);
  const TaskKey key = first.Attach(NoiseProblem("a"));
  first.Finish();
  PlannerRig second(5, 1, first.planner.TakeChanged());
  EXPECT_FALSE(first.planner.has_changed());
  second.Attach(NoiseProblem("a"));
  second.Finish();
  first.planner.SetLimits(5, kRigMemory);
  first.Finish();
  EXPECT_EQ(second.Steps(key), first.Steps(key));
}

TEST(JobPlanner, SweepsThatAnEarlierRunBeganAreCountedInFull) {
  PlannerRig first(1);
  const TaskKey deep = first.Attach(NoiseProblem("a"));
  first.Finish();
  std::map<TaskKey, TaskProgress> stored = first.planner.TakeChanged();
  stored.at(deep).spent.level = 25;
  PlannerRig second(20, 1, stored);
  second.Attach(NoiseProblem("a"));
  second.Attach(EasyProblem("easy", 1));
  second.Finish();
  EXPECT_EQ(second.planner.sweeps(), 20);
}

TEST(JobPlanner, JointRoundsThatEarlierRunsEarnedWaitForNoLevel) {
  constexpr uint32_t kLevel = 30;
  std::vector<ProblemPtr> problems;
  std::map<TaskKey, TaskProgress> stored;
  for (int i = 0; i < 12; ++i) {
    problems.push_back(i == 0 ? EasyProblem("easy", 1) : NoiseProblem(std::to_string(i)));
    TaskProgress& progress = stored[Hash(*problems.back()->task)];
    progress.id = problems.back()->id;
    progress.spent = {.level = kLevel, .steps = budget::Steps(kLevel)};
  }
  PlannerRig rig(kLevel + 1, 1, stored);
  for (const ProblemPtr& problem : problems) rig.Attach(problem);
  const TaskKey key = Hash(*problems.back()->task);
  rig.RunUntil(rig.planner, [&] { return rig.Steps(key) > budget::Steps(kLevel); });
  EXPECT_EQ(rig.Level(key), kLevel);
  EXPECT_TRUE(rig.learner.BestProgramsOf(Hash(*problems.front()->task))->exact());
}

TEST(JobPlanner, EachPriorityDoublesTheEffort) {
  PlannerRig rig(8);
  const TaskKey plain = rig.Attach(NoiseProblem("a"));
  const TaskKey urgent = rig.Attach(NoiseProblem("b"), 3);
  uint32_t plain_level = 0;
  rig.on_job = [&] {
    if (rig.Level(urgent) < 8) plain_level = rig.Level(plain);
  };
  rig.Finish();
  EXPECT_THAT(plain_level, testing::AnyOf(4, 5));
}

TEST(JobPlanner, ANewcomerGoesBeforeTheFirstSweep) {
  PlannerRig rig(6);
  const TaskKey old = rig.Attach(NoiseProblem("a"));
  const TaskKey fresh = rig.Attach(NoiseProblem("b"));
  rig.planner.Welcome(fresh);
  rig.on_job = [&] { EXPECT_TRUE(rig.Level(old) == 0 || rig.Level(fresh) == 6); };
  rig.Finish();
  EXPECT_EQ(rig.Level(old), 6);
}

TEST(JobPlanner, SharesThatHaveEndedAreNotRunAgain) {
  const ProblemPtr problem = NoiseProblem("a");
  const TaskKey key = Hash(*problem->task);
  TaskProgress deep;
  deep.id = "a";
  deep.spent.level = 10;
  PlannerRig whole(11, 1, {{key, deep}});
  whole.Attach(problem);
  whole.Finish();

  TaskProgress resumed = deep;
  resumed.unfinished = {{false, budget::Steps(10), {}}};
  for (size_t share = 1; share < 1000; ++share)
    resumed.unfinished[0].finished_shares.push_back(ShareIdOf(0, share));
  PlannerRig rest(11, 1, {{key, resumed}});
  rest.Attach(problem);
  rest.Finish();
  EXPECT_EQ(rest.Level(key), 11);
  EXPECT_LT(rest.Steps(key), whole.Steps(key) / 2);
  EXPECT_TRUE(rest.planner.progress(key).unfinished.empty());
}

TEST(JobPlanner, PartsShrinkUntilARunCanFinishThem) {
  const ProblemPtr problem = NoiseProblem("a");
  const TaskKey key = Hash(*problem->task);
  TaskProgress progress;
  progress.id = "a";
  progress.spent.level = 20;
  Outcome run;
  run.steps = budget::Steps(8);
  run.finished_steps = run.steps / 2;
  EXPECT_FALSE(FitPartsToRun(progress, budget::Steps(20), run));
  run.finished_steps = 0;
  for (int night = 0; night < 3; ++night)
    EXPECT_TRUE(FitPartsToRun(progress, budget::Steps(20), run));
  EXPECT_EQ(progress.part_steps, run.steps / 4);

  progress.part_steps = budget::Steps(2);
  PlannerRig rig(21, 1, {{key, progress}});
  rig.Attach(problem);
  rig.Finish();
  EXPECT_LT(rig.Steps(key), budget::Steps(12));
  EXPECT_EQ(rig.planner.progress(key).part_steps, 0);
}

TEST(Prospects, FavourTheKindsOfTaskThatBeatTheirLevelsOdds) {
  Prospects prospects;
  const Prospects::Groups fruitful = {10, 0};
  const Prospects::Groups barren = {11, 0};
  const Prospects::Groups deep = {12, 0};
  for (int i = 0; i < 100; ++i) {
    prospects.Record(fruitful, 0, i % 2 == 0);
    prospects.Record(barren, 0, false);
    prospects.Record(deep, 9, false);
  }
  EXPECT_GT(prospects.Gain(fruitful), 1.5);
  EXPECT_LT(prospects.Gain(barren), 0.2);
  EXPECT_DOUBLE_EQ(prospects.Gain(deep), 1);
}

}  // namespace
}  // namespace levin::test
