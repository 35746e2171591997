#include "scheduler/work/dispatcher.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "interpreter/hash.h"
#include "scheduler/work/budget.h"

namespace levin {
namespace {

constexpr uint64_t kSiteMemory = uint64_t{256} << 20;
constexpr uint64_t kDeepSteps = uint64_t{1} << 32;
constexpr size_t kSharesEach = 5;

JobPtr MakeJob(TaskKey task, uint64_t steps, size_t searches) {
  auto job = std::make_shared<Job>();
  job->ticket = {steps, Pass::kDeep, task};
  job->steps = steps;
  job->ends_when_trusted = task % 5 != 0;
  job->searches.resize(searches);
  for (Job::Search& search : job->searches) {
    search.effort.table_bytes = budget::TableBytes(steps, kSiteMemory);
  }
  return job;
}

// What a part finds is a pure function of its place, which it reports as a counterexample.
Outcome PartOutcome(TaskKey task, size_t search, size_t part) {
  Outcome outcome;
  outcome.counterexamples = {static_cast<uint32_t>(search * 100 + part)};
  outcome.share_count = part == 0 ? Mix(task, search) % (kSharesEach + 1) : 0;
  if (Mix(Mix(task, search), part + 1) % 12 == 0) {
    outcome.found.push_back({Term::Int(0), {}});
    outcome.found.back().verdict.trusted = true;
  }
  return outcome;
}

Outcome OutcomeOf(const Assignment& assignment) {
  const size_t part = assignment.kind == Assignment::Kind::kShare ? assignment.share + 1 : 0;
  Outcome outcome = PartOutcome(assignment.job->ticket.task, assignment.search, part);
  if (assignment.kind == Assignment::Kind::kWholeJob) outcome.share_count = 0;
  return outcome;
}

std::vector<uint32_t> PartsOnOneThread(const Job& job) {
  if (job.steps < budget::kSplitSteps) return {0};
  Outcome all;
  for (size_t search = 0; search < job.searches.size(); ++search) {
    const size_t shares = PartOutcome(job.ticket.task, search, 0).share_count;
    for (size_t part = 0; part <= shares && !all.Settles(job); ++part) {
      all.Append(PartOutcome(job.ticket.task, search, part));
    }
  }
  return all.counterexamples;
}

// Sites whose threads take work and finish it in a random order, checking the dispatcher as they
// go.
class SimulatedSites {
 public:
  SimulatedSites(size_t sites, size_t threads, uint64_t seed)
      : dispatcher_(sites), held_(sites), running_(sites * threads), random_(seed) {
    dispatcher_.SetMemory(kSiteMemory);
  }

  Dispatcher& dispatcher() { return dispatcher_; }
  // From now on, this site takes work but never finishes any.
  void Stall(size_t site) { stalled_ = site; }

  void Step() {
    const size_t thread = random_.Below(running_.size());
    const size_t site = thread % held_.size();
    for (const uint64_t attempt : dispatcher_.TakeReleased(site)) {
      ASSERT_EQ(held_[site].erase(attempt), 1);
    }
    std::optional<Assignment>& assignment = running_[thread];
    if (!assignment) {
      assignment = dispatcher_.Take(site);
      if (!assignment) assignment = dispatcher_.TakeOver(site);
      ASSERT_LE(BytesAt(site), budget::SearchBytes(kSiteMemory));
    } else if (site != stalled_) {
      Finish(site, *std::exchange(assignment, std::nullopt));
    }
  }

  bool HoldsTables() const {
    return std::ranges::any_of(held_, [](const auto& attempts) { return !attempts.empty(); });
  }

 private:
  static uint64_t TableBytesOf(const Assignment& assignment) {
    return assignment.job->searches[assignment.search].effort.table_bytes;
  }

  void Finish(size_t site, const Assignment& assignment) {
    if (assignment.kind == Assignment::Kind::kShare) {
      ASSERT_TRUE(held_[site].contains(assignment.attempt));
    }
    Outcome outcome = OutcomeOf(assignment);
    outcome.stopped = !dispatcher_.IsWanted(assignment) && random_.Below(2) == 0;
    if (assignment.kind == Assignment::Kind::kPrepare && !outcome.stopped) {
      ASSERT_TRUE(held_[site].emplace(assignment.attempt, TableBytesOf(assignment)).second);
    }
    dispatcher_.Finish(site, assignment, std::move(outcome));
  }

  uint64_t BytesAt(size_t site) const {
    uint64_t bytes = 0;
    for (const auto& [attempt, tables] : held_[site]) bytes += tables;
    for (size_t thread = site; thread < running_.size(); thread += held_.size()) {
      if (!running_[thread]) continue;
      const uint64_t tables = TableBytesOf(*running_[thread]);
      const bool is_share = running_[thread]->kind == Assignment::Kind::kShare;
      bytes += is_share ? budget::ShareBytes(tables) : budget::AttemptBytes(tables);
    }
    return bytes;
  }

  Dispatcher dispatcher_;
  std::vector<std::map<uint64_t, uint64_t>> held_;
  std::vector<std::optional<Assignment>> running_;
  std::optional<size_t> stalled_;
  Random random_;
};

void ExpectTheOutcomesOfOneThread(SimulatedSites& sites, uint64_t seed) {
  std::map<Ticket, JobPtr> jobs;
  for (TaskKey task = seed * 8; task < seed * 8 + 8; ++task) {
    const JobPtr job = MakeJob(task, task % 3 == 0 ? 1 << 18 : kDeepSteps, 1 + task % 4);
    sites.dispatcher().Add(jobs[job->ticket] = job);
  }
  for (const auto& [ticket, job] : jobs) {
    for (int step = 0; step < 10'000 && !sites.dispatcher().IsDone(ticket); ++step) sites.Step();
    ASSERT_TRUE(sites.dispatcher().IsDone(ticket)) << "seed " << seed;
    const Outcome outcome = sites.dispatcher().Remove(ticket);
    ASSERT_FALSE(outcome.stopped);
    ASSERT_EQ(outcome.counterexamples, PartsOnOneThread(*job)) << "seed " << seed;
  }
}

TEST(DispatcherTest, AnyScheduleGivesTheSameOutcomesWithinMemory) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    SimulatedSites sites(1 + seed % 4, 1 + seed % 7, seed);
    ExpectTheOutcomesOfOneThread(sites, seed);
    for (int step = 0; step < 1000 && sites.HoldsTables(); ++step) sites.Step();
    ASSERT_FALSE(sites.HoldsTables()) << "seed " << seed;
  }
}

TEST(DispatcherTest, AStalledSiteHoldsUpNothing) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    SimulatedSites sites(2 + seed % 3, 1 + seed % 4, seed);
    sites.Stall(1);
    ExpectTheOutcomesOfOneThread(sites, seed);
  }
}

TEST(DispatcherTest, ANewFileFindsRoomBesideDeepAttempts) {
  Dispatcher dispatcher(1);
  dispatcher.SetMemory(kSiteMemory);
  for (TaskKey task = 0; task < 8; ++task) dispatcher.Add(MakeJob(task, kDeepSteps, 2));
  while (dispatcher.Take(0)) {
  }
  dispatcher.Add(MakeJob(9, kDeepSteps / 8, 1));
  const auto urgent = dispatcher.Take(0, kDeepSteps / 4);
  ASSERT_TRUE(urgent);
  EXPECT_EQ(urgent->job->ticket.task, 9);
}

TEST(DispatcherTest, ALargeBankLeavesRoomForOneDeepAttemptAndASmallOne) {
  Dispatcher dispatcher(1);
  dispatcher.SetMemory(kSiteMemory, kSiteMemory);
  dispatcher.Add(MakeJob(1, kDeepSteps, 2));
  EXPECT_TRUE(dispatcher.Take(0));
  EXPECT_FALSE(dispatcher.Take(0));
  dispatcher.Add(MakeJob(2, budget::kFirstSteps, 1));
  EXPECT_TRUE(dispatcher.Take(0));
}

TEST(DispatcherTest, AStoppedJobGivesUpWhatItHasFound) {
  Dispatcher dispatcher(1);
  dispatcher.SetMemory(kSiteMemory);
  const JobPtr job = MakeJob(1, kDeepSteps, 2);
  dispatcher.Add(job);
  const Assignment first = *dispatcher.Take(0);
  const Assignment second = *dispatcher.Take(0);
  Outcome found;
  found.found = {{Term::Int(2), {}}};
  dispatcher.Finish(0, second, found);
  found.found = {{Term::Int(1), {}}};
  found.stopped = true;
  dispatcher.Finish(0, first, found);

  const Outcome outcome = dispatcher.Remove(job->ticket);
  EXPECT_TRUE(outcome.stopped);
  EXPECT_EQ(outcome.found.size(), 2);
}

TEST(BudgetTest, BudgetsDoubleAndThenSaturate) {
  for (uint32_t level = 1; level < budget::kLevels; ++level) {
    EXPECT_EQ(budget::Steps(level) / 2, budget::Steps(level - 1));
    EXPECT_EQ(budget::LevelOf(budget::Steps(level)), level);
    EXPECT_GE(budget::TableBytes(budget::Steps(level), kSiteMemory),
              budget::TableBytes(budget::Steps(level - 1), kSiteMemory));
  }
  EXPECT_EQ(budget::Steps(1000), uint64_t{1} << 60);
  EXPECT_EQ(budget::SaturatingAdd(~uint64_t{0} - 1, 5), ~uint64_t{0});
}

}  // namespace
}  // namespace levin
