#include "scheduler/engine/bank_state.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/scheduler/engine/rig.h"

namespace levin::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

// A bank's state, with a map in place of the store.
class BankStateTest : public ::testing::Test {
 protected:
  void Start(std::vector<ProblemPtr> problems, Coverage coverage = {}) {
    state.reset();
    BankChanges bank;
    bank.settings = std::make_shared<Settings>(ParseSettings("sweeps: 6"));
    bank.coverage = std::move(coverage);
    bank.updated = std::move(problems);
    state.emplace(EngineOptions(), rig.pool(), rig.Waker(), stored,
                  snapshot ? snapshot->last_event : 0, bank, std::vector<Record>());
  }

  void Change(std::vector<ProblemPtr> updated, std::vector<std::string> removed = {}) {
    BankChanges changes;
    changes.updated = std::move(updated);
    changes.removed = std::move(removed);
    state->Apply(changes);
  }

  // Runs until nothing is left to gain, commits, and returns what was said of problems.
  std::vector<std::string> Settle() {
    rig.RunUntilIdle(*state);
    BankState::Batch batch = state->TakeBatch();
    snapshot = batch.snapshot;
    stored.run = batch.rows.run;
    Merge(batch.rows.learned, stored.learned,
          [](const std::string& value) { return value.empty(); });
    Merge(batch.rows.progress, stored.progress,
          [](const TaskProgress& row) { return row.id.empty(); });
    Merge(batch.rows.announcements, stored.announcements,
          [](const Announcement& row) { return row.status.empty(); });
    std::vector<std::string> said;
    for (const Event& event : batch.events) {
      if (ParseStatus(event.kind)) said.push_back(event.id + ' ' + event.kind);
    }
    return said;
  }

  static void Merge(const auto& changed, auto& rows, const auto& deletes) {
    for (const auto& [key, row] : changed) {
      rows[key] = row;
      if (deletes(row)) rows.erase(key);
    }
  }

  RigPool rig;
  Rows stored;
  std::optional<BankState> state;
  std::shared_ptr<const Snapshot> snapshot;
};

TEST_F(BankStateTest, EachStatusIsSaidOnceEvenAcrossARestart) {
  Start({EasyProblem("a", 1), NoiseProblem("b")});
  EXPECT_THAT(Settle(), ElementsAre("a unsolved", "b unsolved", "a solved"));
  EXPECT_FALSE(state->has_news());
  Start({EasyProblem("a", 1), NoiseProblem("b")});
  EXPECT_THAT(Settle(), IsEmpty());
  EXPECT_EQ(snapshot->count(Status::kSolved), 1);
}

TEST_F(BankStateTest, TwinsAreSearchedOnceAndJudgedByTheirOwnTests) {
  Start({EasyProblem("a", 1), EasyProblem("b", 1, "tests: [{input: 1, output: 0}]")});
  Settle();
  EXPECT_EQ(snapshot->Find("a")->status, Status::kSolved);
  EXPECT_EQ(snapshot->Find("b")->status, Status::kOverfit);
  EXPECT_EQ(snapshot->steps, snapshot->Find("b")->spent.steps);
  EXPECT_EQ(stored.progress.size(), 1);
}

TEST_F(BankStateTest, EffortFollowsTheExamplesAndNotTheFile) {
  Start({NoiseProblem("a")});
  Settle();
  const Spent spent = snapshot->Find("a")->spent;
  auto moved = std::make_shared<Problem>(*NoiseProblem("a"));
  moved->id = "moved";
  Change({moved}, {"a"});
  Settle();
  EXPECT_EQ(snapshot->Find("a"), nullptr);
  EXPECT_EQ(snapshot->Find("moved")->spent, spent);
}

TEST_F(BankStateTest, ASnapshotNeverChanges) {
  Start({EasyProblem("a", 1)});
  const std::shared_ptr<const Snapshot> early = state->TakeBatch().snapshot;
  EXPECT_THAT(Settle(), Contains("a solved"));
  EXPECT_EQ(early->Find("a")->status, Status::kUnsolved);
}

TEST_F(BankStateTest, AProblemThatWasNotReadIsNotTakenForDeleted) {
  Start({EasyProblem("a", 1)});
  Settle();
  Coverage partial;
  partial.missing = true;
  Start({}, partial);
  Settle();
  EXPECT_TRUE(stored.announcements.contains("a"));
  EXPECT_THAT(snapshot->warnings, ElementsAre(testing::HasSubstr("vanished")));
  Start({});
  Settle();
  EXPECT_THAT(stored.announcements, IsEmpty());
}

TEST_F(BankStateTest, ADeletedProblemTakesMemoryUntilItIsForgotten) {
  Start({EasyProblem("a", 1)});
  Settle();
  Change({}, {"a"});
  Settle();
  const uint64_t bytes = state->bank_bytes();
  EXPECT_GT(bytes, 0);
  Start({});
  EXPECT_EQ(state->bank_bytes(), bytes);
  EXPECT_TRUE(state->Decide({Decision::Kind::kForget, "a", ""}));
  Settle();
  EXPECT_EQ(state->bank_bytes(), 0);
  EXPECT_THAT(stored.progress, IsEmpty());
}

}  // namespace
}  // namespace levin::test
