#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "bank/store/database.h"
#include "boost/json/serialize.hpp"
#include "tests/tools/engine/sample_bank.h"
#include "tests/tools/harness/daemon.h"

namespace levin::test {
namespace {

class ChangingBankTest : public ::testing::Test {
 protected:
  void Start(std::vector<std::string> flags = {}) {
    daemon.emplace(bank, std::move(flags));
    client.emplace(daemon->socket_path());
    client->Call("subscribe", {{"since", 0}});
  }

  boost::json::value Entry(std::string_view id) { return client->Call("problem", {{"id", id}}); }
  bool Has(std::string_view id) {
    return client->Request("problem", {{"id", id}}).contains("result");
  }
  std::string Warnings() { return serialize(client->Call("status").at("warnings")); }
  // Null if there is no program.
  boost::json::value ValueAtZero(std::string_view id) {
    boost::json::array arguments;
    arguments.emplace_back(boost::json::array(1, 0));
    const boost::json::object reply = client->Request("eval", {{"id", id}, {"args", arguments}});
    return reply.contains("result") ? reply.at("result").at("value").at(0) : nullptr;
  }

  TempBank bank;
  std::optional<Daemon> daemon;
  std::optional<Client> client;
};

TEST_F(ChangingBankTest, AnAnswerNeverBelongsToOtherContent) {
  bank.Write("busy.yaml", HopelessProblem(1));
  Start();
  // Each content's tests would fail with any other's program.
  for (int amount = 20; amount < 50; ++amount) {
    bank.Replace("p.yaml", AdditionProblem(amount));
    if (amount % 3 != 1) continue;
    ASSERT_TRUE(Eventually([&] {
      if (!Has("p")) return false;
      EXPECT_NE(Entry("p").at("status"), "overfit");
      return ValueAtZero("p") == amount;
    }));
  }
}

TEST_F(ChangingBankTest, EffortSurvivesARenameNewTestsAHalfWrittenFileAndADeletion) {
  const std::string text = HopelessProblem(1);
  bank.Write("p.yaml", text);
  Start({"--sweeps", "5"});
  client->AwaitEvent("idle");
  const boost::json::value steps = Entry("p").at("steps");

  std::filesystem::rename(bank.PathOf("p.yaml"), bank.PathOf("q.yaml"));
  ASSERT_TRUE(Eventually([&] { return Has("q") && !Has("p"); }));
  EXPECT_EQ(Entry("q").at("steps"), steps);

  bank.Write("q.yaml", text.substr(0, 20));
  daemon->AwaitStatus("q", "invalid");
  std::filesystem::remove(bank.PathOf("q.yaml"));
  ASSERT_TRUE(Eventually([&] { return !Has("q"); }));
  client->Call("pause");
  bank.Write("q.yaml", text + "  - {input: [1], output: [2]}\ndescription: Changed.\n");
  EXPECT_EQ(daemon->AwaitStatus("q", "unsolved").at("steps"), steps);
}

TEST_F(ChangingBankTest, ChangesWhileTheDaemonIsDownAreSeen) {
  bank.Write("edited.yaml", AdditionProblem(3));
  bank.Write("kept.yaml", AdditionProblem(4));
  LearnFor(bank, 12);
  bank.Write("edited.yaml", AdditionProblem(30));
  const boost::json::value stale = StatusOf(bank);
  EXPECT_EQ(ProblemIn(stale, "edited").at("program"), nullptr);
  EXPECT_EQ(ProblemIn(stale, "kept").at("status"), "solved");
  Start();
  daemon->AwaitStatus("edited", "solved");
  EXPECT_EQ(ValueAtZero("edited"), 30);
}

TEST_F(ChangingBankTest, TheLibraryOutlivesItsProblems) {
  bank.Write("add-seven.yaml", AdditionProblem(7));
  LearnFor(bank, 12);
  std::filesystem::remove(bank.PathOf("add-seven.yaml"));
  Start();
  client->AwaitEvent("idle");
  EXPECT_FALSE(Has("add-seven"));
  EXPECT_EQ(ValueAtZero("add-seven"), 7);
}

TEST_F(ChangingBankTest, AGuessThatNewExamplesRefuteLeavesTheLibrary) {
  bank.Write("f.yaml", "examples: [{input: [1], output: [1]}]");
  ASSERT_EQ(LearnFor(bank, 12).at("library").as_array().size(), 1);
  bank.Write("f.yaml", AdditionProblem(7));
  const boost::json::value summary = LearnFor(bank, 16);
  ASSERT_EQ(ProblemIn(summary, "f").at("status"), "solved");
  EXPECT_EQ(summary.at("library").as_array().size(), 1);
}

TEST_F(ChangingBankTest, ABankThatVanishesLosesNothing) {
  TempBank disk({{"bank/p.yaml", AdditionProblem(7)}});
  const std::string socket = bank.PathOf("socket");
  const Process serve(LevinCommand({"serve", disk.PathOf("bank"), "--socket", socket}));
  ASSERT_TRUE(serve.Says("idle"));
  client.emplace(socket);

  std::filesystem::rename(disk.PathOf("bank"), disk.PathOf("away"));
  ASSERT_TRUE(Eventually([&] { return Warnings().find("vanished") != std::string::npos; }));
  EXPECT_EQ(Entry("p").at("status"), "solved");
  disk.Write("away/q.yaml", AdditionProblem(8));
  std::filesystem::rename(disk.PathOf("away"), disk.PathOf("bank"));
  ASSERT_TRUE(Eventually([&] { return Has("q") && Entry("q").at("status") == "solved"; }));
  EXPECT_EQ(Warnings(), "[]");
  const Exit status = Levin({"status", "--bank", disk.PathOf("bank"), "--json"});
  EXPECT_EQ(status.Json().at("counts").at("solved"), 2);
}

TEST_F(ChangingBankTest, NewSettingsTakeEffectAndBrokenOnesDoNot) {
  bank.Write("levin.yaml", "primitives: [map]\nsweeps: 10\nthreads: 1\n");
  bank.Write("p.yaml", AdditionProblem(7));
  Start();
  client->AwaitEvent("idle");
  EXPECT_EQ(Entry("p").at("status"), "unsolved");

  bank.Replace("levin.yaml", "primitives: [map, +]\nsweeps: 10\nthreads: 3\n");
  client->AwaitEvent("solved", "p");
  EXPECT_EQ(client->Call("status").at("workers").at(0).at("threads"), 3);

  bank.Replace("levin.yaml", "primitivs: core\n");
  ASSERT_TRUE(Eventually([&] { return Warnings().find("primitivs") != std::string::npos; }));
  bank.Write("q.yaml", AdditionProblem(9));
  client->AwaitEvent("solved", "q");
  EXPECT_EQ(ProblemIn(StatusOf(bank), "q").at("status"), "solved");
}

TEST_F(ChangingBankTest, TenThousandFilesAtOnceAreAllSeen) {
  Start();
  client->Call("pause");
  for (int i = 0; i < 10'000; ++i) {
    bank.Write(fmt::format("{}.json", i),
               fmt::format(R"({{"examples": [{{"input": 1, "output": {}}}]}})", i % 100));
  }
  Client counter = daemon->Connect();
  EXPECT_TRUE(
      Eventually([&] { return counter.Call("status").at("counts").at("unsolved") == 10'000; }));
}

TEST_F(ChangingBankTest, ANewTwinSharesTheAnswerButHasItsOwnTests) {
  bank.Write("first.yaml", AdditionProblem(7));
  Start();
  client->AwaitEvent("idle");
  client->Call("pause");
  bank.Write("twin.yaml", AdditionProblem(7) + "  - {input: [1], output: [1]}\n");
  EXPECT_EQ(daemon->AwaitStatus("twin", "overfit").at("steps"), Entry("first").at("steps"));
  EXPECT_EQ(Entry("first").at("status"), "solved");
}

TEST_F(ChangingBankTest, ANewFileOvertakesDeepAttemptsOnOneThread) {
  bank.Write("deep.yaml", HopelessProblem(1));
  LearnFor(bank, 1);
  // Days of work in the attempt at hand, as after a long run.
  Database(bank.PathOf(".levin/store.db"), Database::Access::kWrite)
      .Execute("UPDATE progress SET level = 32");
  Start({"--threads", "1", "--memory", "128M"});
  for (const int amount : {11, 12, 13}) {
    bank.Write(fmt::format("{}.yaml", amount), AdditionProblem(amount));
    client->AwaitEvent("solved", std::to_string(amount));
  }
  EXPECT_EQ(Entry("deep").at("sweeps"), 32);
  EXPECT_EQ(daemon->Stop().status, 0);
}

}  // namespace
}  // namespace levin::test
