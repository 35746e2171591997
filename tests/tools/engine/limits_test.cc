// What could keep the engine from its limits on memory and time.

#include <fcntl.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <filesystem>

#include "boost/json/serialize.hpp"
#include "config/io/file_descriptor.h"
#include "tests/tools/engine/sample_bank.h"
#include "tests/tools/harness/daemon.h"

namespace levin::test {
namespace {

using ::testing::HasSubstr;

// It counts for nearly a megabyte of memory.
std::string BulkyProblem(int number) {
  return fmt::format("examples: [{{input: {}, output: {}}}]", std::string(60'000, 'x'), number);
}

void WriteBulkyProblems(TempBank& bank, int count) {
  for (int i = 0; i < count; ++i) bank.Write(fmt::format("bulky/{}.yaml", i), BulkyProblem(i));
}

// A bank whose one problem is solved at once, and then has `tests` of some million steps each.
// The second parameter keeps the evaluator from remembering results.
void WriteSlowTests(TempBank& bank, int tests) {
  bank.Write("levin.yaml", R"yaml(define:
  - {name: fib, code: "(lambda (n k) (if (< n 2) (* n k) (+ (fib (- n 1) k) (fib (- n 2) k))))"})yaml");
  std::string text = "examples:\n";
  for (const auto& [n, fib] : {std::pair(3, 2), {6, 8}, {7, 13}, {8, 21}, {9, 34}, {10, 55}}) {
    text += fmt::format("- {{inputs: [{}, {}], output: {}}}\n", n, 20 - n, fib * (20 - n));
  }
  text += "tests:\n";
  for (int i = 0; i < tests; ++i) text += "- {inputs: [30, 1], output: 832040}\n";
  bank.Write("slow.yaml", text);
}

TEST(MemoryLimit, TheLargestFileFollowsTheCapForQueriesToo) {
  const TempBank bank({{"p.yaml", "# " + std::string(70'000, 'x') + '\n' + AdditionProblem(1)}});
  for (const auto& summary : {LearnFor(bank, 1, {"--memory", "64M"}), StatusOf(bank)}) {
    EXPECT_THAT(serialize(ProblemIn(summary, "p").at("error")),
                HasSubstr("64 KiB; raise `memory`"));
  }
  EXPECT_EQ(ProblemIn(LearnFor(bank, 1, {"--memory", "256M"}), "p").at("error"), nullptr);
}

TEST(MemoryLimit, ABankThatCannotFitIsRefused) {
  TempBank bank;
  WriteBulkyProblems(bank, 60);
  const Exit exit = Levin({"learn", bank.path(), "--memory", "128M"});
  EXPECT_EQ(exit.status, 2);
  EXPECT_THAT(exit.err, HasSubstr("the bank does not fit in `memory`"));
}

TEST(MemoryLimit, AFullBankLeavesNewFilesOutUntilThereIsRoom) {
  TempBank bank({{"levin.yaml", "memory: 128M"}});
  Daemon daemon(bank);
  Client client = daemon.Connect();
  client.Call("pause");
  WriteBulkyProblems(bank, 60);
  ASSERT_TRUE(daemon.process().Says("the bank is full; raise `memory`"));
  EXPECT_LT(client.Call("problems").as_array().size(), 60);
  EXPECT_THAT(serialize(client.Request("submit", {{"id", "x"}, {"problem", BulkyProblem(0)}})),
              HasSubstr("the bank is full"));

  bank.Replace("levin.yaml", "memory: 256M");
  EXPECT_TRUE(Eventually([&] { return client.Call("problems").as_array().size() == 60; }));
  bank.Replace("levin.yaml", "memory: 128M");
  EXPECT_TRUE(daemon.process().Says("does not fit in the new `memory`; the old settings stay"));
}

TEST(TimeLimit, ALoadThatIsCutShortSaysSoAndForgetsNothing) {
  TempBank bank;
  // Slow to read, and quick to search.
  const std::string remark = "# " + std::string(200'000, 'x') + '\n';
  for (int i = 0; i < 40; ++i) bank.Write(fmt::format("{}.yaml", i), remark + HopelessProblem(1));
  const boost::json::value events = LearnFor(bank, 1).at("seq");
  const Exit cut = Levin({"learn", bank.path(), "--time", "1ms", "--json"});
  EXPECT_THAT(cut.err, HasSubstr("files unread"));
  EXPECT_THAT(cut.err, HasSubstr("time is up"));
  // No problem is announced as new: the only event of either run is "idle".
  EXPECT_LE(LearnFor(bank, 1).at("seq").as_int64(), events.as_int64() + 2);
}

TEST(TimeLimit, CpuTimeEndsARunThatHasNoOtherLimit) {
  const TempBank bank({{"hard.yaml", HopelessProblem(1)}});
  const Exit exit = Levin({"learn", bank.path(), "--cpu-time", "300ms", "--threads", "1"});
  EXPECT_THAT(exit.err, HasSubstr("time is up"));
  EXPECT_LT(ProblemIn(StatusOf(bank), "hard").at("cpu_seconds").to_number<double>(), 5);
}

TEST(TimeLimit, SlowTestsHoldUpNothingElse) {
  TempBank bank;
  WriteSlowTests(bank, 10'000);
  Daemon daemon(bank);
  Client client = daemon.Connect();
  const auto slow = [&] { return client.Call("problem", {{"id", "slow"}}); };
  ASSERT_TRUE(Eventually([&] { return slow().at("testing") == true; }));
  bank.Write("easy.yaml", AdditionProblem(3));
  daemon.AwaitStatus("easy", "solved");
  EXPECT_EQ(slow().at("status"), "unsolved");
  EXPECT_THAT(daemon.Stop().err, HasSubstr("with tests unfinished"));
}

TEST(TimeLimit, SlowTestsAreWaitedForAndPass) {
  TempBank bank;
  WriteSlowTests(bank, 3);
  const boost::json::object slow = ProblemIn(LearnFor(bank, 8), "slow");
  EXPECT_EQ(slow.at("status"), "solved");
  EXPECT_EQ(slow.at("tests_passed"), 3);
  EXPECT_EQ(ProblemIn(LearnFor(bank, 8, {"--time", "1ms"}), "slow").at("status"), "solved");
}

TEST(TimeLimit, ALogThatNobodyReadsHoldsUpNothing) {
  TempBank bank({{"easy.yaml", AdditionProblem(3)}});
  for (int i = 0; i < 2000; ++i) bank.Write(fmt::format("{}.yaml", i), "exmaples: []");
  const std::string pipe = bank.PathOf("log");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const FileDescriptor unread(open(pipe.c_str(), O_RDWR | O_CLOEXEC));
  Process daemon(
      {"sh", "-c", R"(exec "$0" serve "$1" 2>"$2")", LevinCommand({})[0], bank.path(), pipe});
  EXPECT_TRUE(Eventually([&] {
    return Levin({"call", "--bank", bank.path(), "status"}).out.find(R"("idle": true)") !=
           std::string::npos;
  }));
  daemon.Signal(SIGTERM);
  EXPECT_EQ(daemon.Wait().status, 0);
}

}  // namespace
}  // namespace levin::test
