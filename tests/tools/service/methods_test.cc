#include <filesystem>

#include "boost/json/parse.hpp"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/tools/harness/daemon.h"
#include "tests/tools/harness/problems.h"

namespace levin::test {
namespace {

TEST(Methods, ADroppedFileIsSolvedAnnouncedAndAnswered) {
  TempBank bank({{"hopeless.yaml", kHopeless}});
  Daemon daemon(bank);
  Client client = daemon.Connect();
  client.Call("subscribe");
  bank.Write("lists/double.yaml", kDoubleEach);
  client.AwaitEvent("solved", "lists/double");

  EXPECT_EQ(client.Call("status").at("counts").at("solved"), 1);
  EXPECT_EQ(client.Call("problems").as_array().size(), 2);
  EXPECT_EQ(client.Call("problems", {{"status", "unsolved"}}).at(0).at("id"), "hopeless");
  EXPECT_EQ(client.Call("problem", {{"id", "lists/double"}}).at("description"),
            "Doubles each number.");
  EXPECT_EQ(client.Call("eval", {{"id", "lists/double"}, {"args", boost::json::parse("[[4]]")}}),
            boost::json::parse(R"({"value": [8]})"));
  EXPECT_EQ(Levin({"eval", "--bank", bank.path(), "lists/double", "[4]"}).out, "[8]\n");
  EXPECT_EQ(daemon.Stop().status, 0);
}

TEST(Methods, LibraryFiltersByTypeAndName) {
  const TempBank bank({{"levin.yaml", kLoopSettings}});
  const Daemon daemon(bank);
  Client client = daemon.Connect();
  EXPECT_EQ(client.Call("library", {{"type", "a -> a"}}).at(0).at("name"), "spin");
  EXPECT_EQ(client.Call("library", {{"name", "spin"}}).at(0).at("origin"), "defined");
  EXPECT_TRUE(client.Call("library", {{"type", "[a] -> b"}}).as_array().empty());
  EXPECT_TRUE(client.Call("library", {{"name", "spun"}}).as_array().empty());
}

TEST(Methods, SubmitWritesOnlyValidProblemsInsideTheBank) {
  const TempBank bank;
  const Daemon daemon(bank);
  Client client = daemon.Connect();
  const boost::json::value problem =
      boost::json::parse(R"({"examples": [{"input": 1, "output": 2}]})");
  const boost::json::value first = client.Call("submit", {{"id", "p"}, {"problem", problem}});
  EXPECT_EQ(first.at("type"), "int -> int");

  const std::vector<boost::json::object> refused = {
      {{"id", "p"}, {"problem", kGreet}},
      {{"id", "../levin-test-outside"}, {"problem", problem}},
      {{"id", "q"}, {"problem", kMisspelt}},
      {{"id", "q"}, {"problem", problem}, {"replace", "yes"}}};
  for (const boost::json::object& params : refused) {
    EXPECT_EQ(client.Request("submit", params).at("error").at("code"), -32602) << params;
  }
  EXPECT_EQ(client.Call("problems").as_array().size(), 1);

  const boost::json::value second =
      client.Call("submit", {{"id", "p"}, {"problem", kGreet}, {"replace", true}});
  EXPECT_EQ(second.at("type"), "str -> str");
  EXPECT_EQ(daemon.AwaitStatus("p", "solved").at("revision"), second.at("revision"));
}

TEST(Methods, SubscribeReplaysAcrossARestart) {
  const TempBank bank({{"double.yaml", kDoubleEach}});
  std::vector<boost::json::object> seen;
  for (int run = 0; run < 2; ++run) {
    Daemon daemon(bank);
    Client client = daemon.Connect();
    client.Call("subscribe", {{"since", 0}});
    // A subscriber may have nothing more to say.
    client.FinishSending();
    seen.push_back(client.AwaitEvent("solved", "double"));
    EXPECT_GT(client.NextEvent().at("seq").as_int64(), seen.back().at("seq").as_int64());
    daemon.Stop();
  }
  EXPECT_EQ(seen[0], seen[1]);
}

TEST(Methods, PauseHoldsTheSearchUntilResume) {
  const TempBank bank;
  const Daemon daemon(bank);
  Client client = daemon.Connect();
  client.Call("pause");
  ASSERT_TRUE(Eventually([&] { return client.Call("status").at("paused").as_bool(); }));
  client.Call("submit", {{"id", "double"}, {"problem", kDoubleEach}});
  client.Call("submit", {{"id", "greet"}, {"problem", kGreet}});
  EXPECT_EQ(client.Call("problem", {{"id", "double"}}).at("steps"), 0);
  client.Call("resume");
  daemon.AwaitStatus("double", "solved");
}

TEST(Methods, ShutdownAnswersAndThenRemovesTheSocket) {
  const TempBank bank({{"hopeless.yaml", kHopeless}});
  Daemon daemon(bank);
  EXPECT_EQ(daemon.Connect().Call("shutdown"), boost::json::object());
  EXPECT_EQ(daemon.process().Wait().status, 0);
  EXPECT_FALSE(std::filesystem::exists(daemon.socket_path()));
}

TEST(Methods, CallReachesABankAtAnyDepth) {
  TempBank root;
  const std::string folder = std::string(100, 'a') + "/" + std::string(100, 'b');
  root.Write(folder + "/double.yaml", kDoubleEach);
  const std::string bank = root.PathOf(folder);
  const auto call = [&bank](std::vector<std::string> words) {
    words.insert(words.begin(), {"call", "--bank", bank});
    return LevinCommand(std::move(words));
  };
  EXPECT_EQ(Process(call({"status"})).Wait().status, 3);

  Process serve(LevinCommand({"serve", bank}));
  EXPECT_EQ(Process(call({"problems", "--wait", "3m"})).Wait().Json().at(0).at("id"), "double");
  EXPECT_EQ(Process(call({"eval", R"({"program": "car", "args": [[]]})"})).Wait().status, 1);
  EXPECT_EQ(Process(call({"problem"})).Wait().status, 2);
  EXPECT_EQ(Process(call({"shutdown"})).Wait().out, "{}\n");
  EXPECT_EQ(serve.Wait().status, 0);
}

}  // namespace
}  // namespace levin::test
