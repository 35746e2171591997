#include <fmt/core.h>
#include <gtest/gtest.h>

#include <chrono>
#include <map>
#include <thread>

#include "interpreter/hash.h"
#include "scheduler/engine/query.h"
#include "tests/tools/engine/sample_bank.h"
#include "tests/tools/harness/daemon.h"

namespace levin::test {
namespace {

// Remembers all that a daemon has reported, and checks that the store still has it.
class Witness {
 public:
  int64_t last_event() const { return std::ssize(heard_); }

  void Hear(const boost::json::object& event) {
    ASSERT_EQ(event.at("seq"), last_event() + 1);
    heard_.emplace_back(event.at("kind").as_string(), event.at("id").as_string());
  }

  void Check(const TempBank& bank) {
    const Location location = {bank.path(), {}};
    const std::shared_ptr<const Snapshot> snapshot = LoadSnapshot(location);
    const std::vector<Event> history = LoadHistory(location);
    ASSERT_GE(history.size(), heard_.size());
    for (size_t i = 0; i < history.size(); ++i) {
      const Event& event = history[i];
      if (i < heard_.size()) {
        ASSERT_EQ(std::pair(event.kind, event.id), heard_[i]);
      }
      CheckEvent(*snapshot, event);
    }
    for (const auto& view : snapshot->problems) {
      ASSERT_GE(view->spent.level, std::exchange(levels_[view->id()], view->spent.level));
    }
  }

 private:
  static void CheckEvent(const Snapshot& snapshot, const Event& event) {
    if (event.kind == "solved") {
      ASSERT_EQ(snapshot.Find(event.id)->status, Status::kSolved) << event.id;
    } else if (event.kind == "promoted") {
      ASSERT_NE(snapshot.library().Find(event.id), nullptr) << event.id;
    } else if (event.kind == "sweep") {
      ASSERT_GE(snapshot.sweeps, event.sweep);
    }
  }

  std::vector<std::pair<std::string, std::string>> heard_;
  std::map<std::string, uint32_t> levels_;
};

void KillAtARandomMoment(TempBank& bank, Witness& witness, Random& random, int number) {
  const std::string id = fmt::format("add-{}", number);
  bank.Write(id + ".yaml", AdditionProblem(100 + number));
  const auto dawdle = [&](size_t most) {
    std::this_thread::sleep_for(std::chrono::microseconds(random.Below(most)));
  };
  if (number % 3 == 0) {
    // While it starts, creates the store or recovers it.
    const Process starting(LevinCommand({"learn", bank.path()}));
    dawdle(30'000);
    return;
  }
  Daemon daemon(bank);
  Client client = daemon.Connect();
  client.Call("subscribe", {{"since", witness.last_event()}});
  const std::string_view awaited = random.Below(2) == 0 ? "solved" : "unsolved";
  boost::json::object event;
  do {
    event = client.NextEvent();
    witness.Hear(event);
  } while (event.at("id").as_string() != id || event.at("kind").as_string() != awaited);
  if (random.Below(2) == 0) dawdle(10'000);
  ASSERT_EQ(daemon.Stop(SIGKILL).status, 128 + SIGKILL);
}

class KillTest : public ::testing::TestWithParam<uint64_t> {};

TEST_P(KillTest, LosesNothingThatWasReported) {
  Random random(GetParam());
  TempBank bank;
  WriteSampleBank(bank);
  Witness witness;
  for (int kill = 0; kill < 20; ++kill) {
    ASSERT_NO_FATAL_FAILURE(KillAtARandomMoment(bank, witness, random, kill));
    ASSERT_NO_FATAL_FAILURE(witness.Check(bank));
  }
  EXPECT_EQ(ProblemIn(LearnFor(bank, 6), "add-0").at("status"), "solved");
}

INSTANTIATE_TEST_SUITE_P(Seeded, KillTest, ::testing::Range<uint64_t>(0, 3));

TEST(CrashTest, ASignalStopsADeepSearchAndKeepsItsEffort) {
  for (const int signal : {SIGTERM, SIGINT}) {
    const TempBank bank({{"p.yaml", HopelessProblem(1)}});
    Daemon daemon(bank);
    Client client = daemon.Connect();
    ASSERT_TRUE(Eventually([&] { return client.Call("status").at("sweeps").as_int64() >= 9; }));
    EXPECT_EQ(daemon.Stop(signal).status, 0);
    EXPECT_GE(ProblemIn(StatusOf(bank), "p").at("sweeps").as_int64(), 9);
  }
}

}  // namespace
}  // namespace levin::test
