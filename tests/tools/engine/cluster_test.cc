#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "absl/strings/str_split.h"
#include "tests/tools/engine/sample_bank.h"
#include "tests/tools/harness/daemon.h"

namespace levin::test {
namespace {

class ClusterTest : public ::testing::Test {
 protected:
  static constexpr int kSweeps = 9;

  void SetUp() override {
    if (!exists(module)) GTEST_SKIP() << "levin was built without MPI";
    WriteSampleBank(bank);
  }

  // Open MPI does not free all that it allocates, and was not built for ThreadSanitizer.
  std::vector<std::string> Mpirun(int ranks, const std::vector<std::string>& command) const {
    std::vector<std::string> words = absl::StrSplit(
        "env ASAN_OPTIONS=detect_leaks=0 "
        "TSAN_OPTIONS=ignore_noninstrumented_modules=1:detect_deadlocks=0 "
        "mpirun --allow-run-as-root --oversubscribe --mca btl self,vader --mca pml ob1",
        ' ');
    // Jobs that share a session folder race to make and remove it.
    words.insert(words.end(),
                 {"--mca", "orte_tmpdir_base", mpi_files.path(), "-n", std::to_string(ranks)});
    words.insert(words.end(), command.begin(), command.end());
    return words;
  }

  static std::vector<std::string> Learn(const TempBank& chosen) {
    return LevinCommand({"learn", chosen.path(), "--json", "--sweeps", std::to_string(kSweeps),
                         "--memory", "256M"});
  }

  // Serves the bank on two ranks, and returns the process id of rank 1.
  pid_t Serve() {
    const std::string socket = bank.PathOf(".socket");
    std::vector<std::string> command = {
        "sh", "-c", R"(echo $$ > "$0$OMPI_COMM_WORLD_RANK"; exec "$@")", bank.PathOf(".pid")};
    for (std::string& word : LevinCommand({"serve", bank.path(), "--socket", socket})) {
      command.push_back(std::move(word));
    }
    job.emplace(Mpirun(2, command));
    EXPECT_TRUE(Eventually([&] {
      return job->ErrorSoFar().find("listening on") != std::string::npos || !job->IsRunning();
    }));
    client.emplace(socket);
    return std::stoi(bank.Read(".pid1"));
  }

  int64_t Sweeps() { return client->Call("status").at("sweeps").as_int64(); }
  bool RankOneHasWorked() { return client->Call("status").at("workers").at(1).at("parts") != 0; }

  const std::filesystem::path program = LevinCommand({}).front();
  const std::filesystem::path module = program.parent_path() / "levin-mpi.so";
  TempBank mpi_files;
  TempBank bank;
  std::optional<Process> job;
  std::optional<Client> client;
};

TEST_F(ClusterTest, RanksLearnWhatThreadsDo) {
  const std::string expected = WhatWasLearnt(Process(Learn(bank)).Wait().Json());
  int64_t remote_parts = 0;
  for (const int ranks : {1, 2, 4}) {
    TempBank fresh;
    WriteSampleBank(fresh);
    const Exit exit = Process(Mpirun(ranks, Learn(fresh))).Wait();
    ASSERT_EQ(exit.status, 0) << exit.err;
    EXPECT_EQ(WhatWasLearnt(exit.Json()), expected) << ranks << " ranks";
    const boost::json::array workers = exit.Json().at("workers").as_array();
    ASSERT_EQ(workers.size(), ranks);
    for (size_t rank = 1; rank < workers.size(); ++rank)
      remote_parts += workers[rank].at("parts").as_int64();
  }
  // On a busy machine, any one rank may lose every race for a part.
  EXPECT_GT(remote_parts, 0);
}

TEST_F(ClusterTest, RanksLearnOnRecordsAndTreesWhatThreadsDo) {
  const auto learn = [&](bool on_ranks) {
    const TempBank data{{"height.yaml", R"(
types: {tree: {leaf: [], node: [tree, int, tree]}}
type: tree -> int
examples:
  - {input: leaf, output: 0}
  - {input: {node: [{node: [leaf, 7, leaf]}, 9, {node: [leaf, 4, leaf]}]}, output: 2}
  - {input: {node: [leaf, 8, {node: [{node: [leaf, 4, leaf]}, 5, leaf]}]}, output: 3})"},
                        {"owed.yaml", R"(
examples:
  - {input: {due: 12345678901.12345678, paid: 0.10}, output: {owed: 12345678901.02345678}}
  - {input: {due: 7, paid: null}, output: {owed: 7}}
  - {input: {due: 99.99, paid: 50}, output: {owed: 49.99}})"}};
    const Exit exit = Process(on_ranks ? Mpirun(2, Learn(data)) : Learn(data)).Wait();
    EXPECT_EQ(exit.status, 0) << exit.err;
    return exit.Json();
  };
  const boost::json::value ranked = learn(true);
  EXPECT_EQ(WhatWasLearnt(ranked), WhatWasLearnt(learn(false)));
  EXPECT_NE(ranked.at("workers").at(1).at("parts"), 0);
  for (const char* id : {"height", "owed"}) EXPECT_EQ(ProblemIn(ranked, id).at("status"), "solved");
}

TEST_F(ClusterTest, ALostRankEndsTheJobAndLosesNothing) {
  const pid_t worker = Serve();
  ASSERT_TRUE(Eventually([&] { return RankOneHasWorked() && Sweeps() >= 7; }));
  const boost::json::array solved = client->Call("problems", {{"status", "solved"}}).as_array();
  ASSERT_FALSE(solved.empty());
  kill(worker, SIGKILL);
  EXPECT_NE(job->Wait().status, 0);

  const boost::json::value stored = StatusOf(bank);
  EXPECT_GE(stored.at("sweeps").as_int64(), 7);
  for (const boost::json::value& problem : solved) {
    EXPECT_EQ(ProblemIn(stored, problem.at("id").as_string()).at("status"), "solved");
  }
  ASSERT_TRUE(Eventually([&] { return StatusOf(bank).at("workers").as_array().empty(); }));
  const Exit resumed = Process(Mpirun(2, Learn(bank))).Wait();
  EXPECT_GE(resumed.Json().at("sweeps").as_int64(), kSweeps);
}

TEST_F(ClusterTest, AStalledRankHoldsUpNobody) {
  const pid_t worker = Serve();
  ASSERT_TRUE(Eventually([&] { return RankOneHasWorked(); }));
  kill(worker, SIGSTOP);
  const int64_t before = Sweeps();
  EXPECT_TRUE(Eventually([&] { return Sweeps() >= before + 2; }));
  kill(worker, SIGCONT);
  client->Call("shutdown");
  EXPECT_EQ(job->Wait().status, 0);
}

TEST_F(ClusterTest, RanksOfDifferentBuildsAreRefused) {
  const TempBank other;
  std::filesystem::copy(program, other.path());
  std::filesystem::copy(module, other.path());
  std::ofstream(other.PathOf("levin"), std::ios::app) << "changed";
  const Exit exit = Process(Mpirun(1, {program, "learn", bank.path(), ":", "-n", "1",
                                       other.PathOf("levin"), "learn", bank.path()}))
                        .Wait();
  EXPECT_EQ(exit.status, 2);
  EXPECT_THAT(exit.err, testing::HasSubstr("runs a different build of levin"));
}

TEST_F(ClusterTest, ALockedStoreEndsEveryRank) {
  const Daemon daemon(bank, {"--sweeps", "1"});
  EXPECT_EQ(Process(Mpirun(2, Learn(bank))).Wait().status, 3);
}

TEST(Slurm, ACopyThatSrunStartedSaysThatItIsAlone) {
  const TempBank bank;
  const Exit exit =
      Process({"env", "SLURM_STEP_NUM_TASKS=4", LevinCommand({})[0], "learn", bank.path(), "-q"})
          .Wait();
  EXPECT_EQ(exit.status, 0);
  EXPECT_THAT(exit.err, testing::HasSubstr("mpirun, not srun"));
}

TEST_F(ClusterTest, APlainRunNeverLoadsMpi) {
  Daemon daemon(bank, {"--sweeps", "1"});
  std::ifstream maps(fmt::format("/proc/{}/maps", daemon.process().pid()));
  const std::string libraries(std::istreambuf_iterator<char>(maps), {});
  EXPECT_THAT(libraries, testing::HasSubstr("libc.so"));
  EXPECT_THAT(libraries, testing::Not(testing::HasSubstr("libmpi")));
}

}  // namespace
}  // namespace levin::test
