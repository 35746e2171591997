#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <deque>
#include <filesystem>

#include "tests/tools/engine/sample_bank.h"
#include "tests/tools/harness/daemon.h"

namespace levin::test {
namespace {

class UnusableStateTest : public ::testing::Test {
 protected:
  static constexpr std::string_view kStore = ".levin/store.db";

  UnusableStateTest() { LearnFor(bank, 12); }

  // Runs levin behind `wrapper`, and expects a refusal that leaves the store as it was.
  void ExpectRefusal(std::vector<std::string> arguments, const std::string& cause,
                     std::vector<std::string> wrapper = {}) {
    const std::string before = bank.Read(kStore);
    const Exit exit = Behind(std::move(wrapper), std::move(arguments));
    EXPECT_EQ(exit.status, 3);
    EXPECT_THAT(exit.err, testing::HasSubstr(cause));
    EXPECT_TRUE(bank.Read(kStore) == before);
  }

  static Exit Behind(std::vector<std::string> wrapper, std::vector<std::string> arguments) {
    for (std::string& word : LevinCommand(std::move(arguments))) wrapper.push_back(std::move(word));
    return Process(std::move(wrapper)).Wait();
  }

  void ExpectEveryCommandRefuses(const std::string& cause) {
    ExpectRefusal({"learn", bank.path()}, cause);
    ExpectRefusal({"serve", bank.path()}, cause);
    ExpectRefusal({"status", "--bank", bank.path()}, cause);
  }

  TempBank bank{{"add.yaml", AdditionProblem(5)}};
};

TEST_F(UnusableStateTest, ASecondEngineIsLockedOutButQueriesAreNot) {
  Daemon daemon(bank);
  ExpectRefusal({"learn", bank.path()}, "another levin is already running");
  ExpectRefusal({"serve", bank.path(), "--socket", daemon.socket_path()}, "locked");
  EXPECT_EQ(StatusOf(bank).at("workers").as_array().size(), 1);
  daemon.AwaitStatus("add", "solved");
  daemon.Stop(SIGKILL);
  EXPECT_TRUE(StatusOf(bank).at("workers").as_array().empty());
}

TEST_F(UnusableStateTest, ADaemonStopsIfItsStateIsTakenFromIt) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"rm -r .levin", "deleted or replaced"},
      {"rm .levin/store.db", "deleted or replaced"},
      {"rm .levin/store.db-wal", "deleted or replaced"},
      {"cp .levin/store.db copy && mv copy .levin/store.db", "deleted or replaced"},
      {"echo >> .levin/store.db", "changed by another program"},
      {"mv .levin .old", "moved away"}};
  // Each takes a second to notice, so they do that side by side.
  std::deque<TempBank> banks;
  std::deque<Daemon> daemons;
  for (const auto& [command, cause] : cases) {
    banks.emplace_back().Write("add.yaml", AdditionProblem(5));
    ASSERT_TRUE(daemons.emplace_back(banks.back()).process().Says("idle"));
    ASSERT_EQ(Process({"env", "-C", banks.back().path(), "sh", "-c", command}).Wait().status, 0);
  }
  for (size_t i = 0; const auto& [command, cause] : cases) {
    const Exit exit = daemons[i++].process().Wait();
    EXPECT_EQ(exit.status, 3) << command;
    EXPECT_THAT(exit.err, testing::HasSubstr(cause)) << command;
  }
}

TEST_F(UnusableStateTest, Emptied) {
  bank.Write(kStore, "");
  ExpectEveryCommandRefuses("is damaged (it is empty)");
}

TEST_F(UnusableStateTest, AStoreThatWasHalfMadeIsMadeAgain) {
  std::filesystem::remove(bank.PathOf(kStore));
  bank.Write(".levin/store.new", "SQLite form");
  EXPECT_EQ(LearnFor(bank, 12).at("counts").at("solved"), 1);
}

TEST_F(UnusableStateTest, AQueryNamesAStateThatIsNotThere) {
  const Exit exit = Levin({"status", "--bank", bank.path(), "--state", bank.PathOf("typo")});
  EXPECT_EQ(exit.status, 2);
  EXPECT_THAT(exit.err, testing::HasSubstr("there is no directory"));
}

TEST_F(UnusableStateTest, Junk) {
  bank.Write(kStore, std::string(5000, 'x'));
  ExpectEveryCommandRefuses("is damaged");
}

TEST_F(UnusableStateTest, CutShort) {
  bank.Write(kStore, bank.Read(kStore).substr(0, 10'000));
  ExpectEveryCommandRefuses("is damaged");
}

TEST_F(UnusableStateTest, OneByteOfAProgramChanged) {
  std::string bytes = bank.Read(kStore);
  for (size_t at = bytes.find("(lambda"); at != std::string::npos; at = bytes.find("(lambda")) {
    bytes[at + 1] = 'L';
  }
  bank.Write(kStore, bytes);
  ExpectEveryCommandRefuses("is damaged");
}

TEST_F(UnusableStateTest, OfAnotherFormat) {
  constexpr size_t kLastByteOfUserVersion = 63;
  std::string bytes = bank.Read(kStore);
  ++bytes[kLastByteOfUserVersion];
  bank.Write(kStore, bytes);
  ExpectEveryCommandRefuses("from a newer levin");
  bytes[kLastByteOfUserVersion] = 0;
  bank.Write(kStore, bytes);
  ExpectEveryCommandRefuses("is damaged");
}

TEST_F(UnusableStateTest, AReadOnlyStoreCanStillBeQueried) {
  std::vector<std::string> as_a_user;
  if (geteuid() == 0) as_a_user = {"setpriv", "--bounding-set=-dac_override"};
  ASSERT_EQ(Process({"chmod", "a-w", bank.PathOf(kStore)}).Wait().status, 0);
  ExpectRefusal({"learn", bank.path()}, "is read-only", as_a_user);
  ASSERT_EQ(Process({"chmod", "-R", "a-w", bank.path()}).Wait().status, 0);
  ExpectRefusal({"learn", bank.path()}, "--state can name another directory", as_a_user);
  const Exit status = Behind(as_a_user, {"status", "--bank", bank.path(), "--json"});
  EXPECT_EQ(ProblemIn(status.Json(), "add").at("status"), "solved");
  const TempBank elsewhere;
  EXPECT_EQ(Behind(as_a_user, {"learn", bank.path(), "--state", elsewhere.path()}).status, 0);
  Process({"chmod", "-R", "u+w", bank.path()}).Wait();
}

// A limit on the size of files refuses writes as a full disk does, and needs no privileges.
TEST_F(UnusableStateTest, AFullDiskLosesNothingAndTheRunGoesOnLater) {
  for (int i = 0; i < 40; ++i) bank.Write(fmt::format("{}.yaml", i), AdditionProblem(100 + i));
  const Exit exit = Behind({"bash", "-c", R"(trap '' XFSZ; ulimit -f 48; exec "$@")", "bash"},
                           {"learn", bank.path()});
  EXPECT_EQ(exit.status, 3);
  EXPECT_THAT(exit.err, testing::HasSubstr("store.db"));
  EXPECT_EQ(ProblemIn(StatusOf(bank), "add").at("status"), "solved");
  EXPECT_EQ(LearnFor(bank, 12).at("counts").at("solved"), 41);
}

}  // namespace
}  // namespace levin::test
