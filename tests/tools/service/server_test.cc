// Clients that misbehave, and the socket's file.

#include "tools/levin/service/server.h"

#include <filesystem>
#include <list>

#include "config/memory.h"
#include "fmt/core.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/tools/harness/daemon.h"
#include "tests/tools/harness/problems.h"
#include "tools/levin/service/rpc.h"

namespace levin::test {
namespace {

using ::testing::HasSubstr;

class SocketServer : public ::testing::Test {
 protected:
  // A newcomer gets a problem solved and evaluated, and the daemon then stops cleanly.
  void ExpectGoodService() {
    Client client = daemon.Connect();
    client.Call("subscribe");
    client.Call("submit", {{"id", "greet"}, {"problem", kGreet}});
    client.AwaitEvent("solved", "greet");
    EXPECT_EQ(client.Call("eval", {{"id", "greet"}, {"args", boost::json::array{"x"}}}).at("value"),
              "x!");
    const Exit exit = daemon.Stop();
    EXPECT_EQ(exit.status, 0) << exit.err;
  }

  static constexpr uint64_t kMemory = uint64_t{256} << 20;

  static std::string BatchOf(const std::string& request) {
    std::string batch = "[" + request;
    for (size_t i = 1; i < rpc::kMaxBatch; ++i) batch += "," + request;
    return batch + "]\n";
  }

  TempBank bank{{{"levin.yaml", kLoopSettings}}};
  Daemon daemon{bank, {"--memory", "256M"}};
};

TEST_F(SocketServer, OnlyItsOwnerMayConnect) {
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(daemon.socket_path()).permissions(),
            perms::owner_read | perms::owner_write);
}

TEST_F(SocketServer, ASlowClientIsAnsweredInTheEnd) {
  Client slow = daemon.Connect();
  Client other = daemon.Connect();
  for (const char byte : std::string(R"({"jsonrpc": "2.0", "method": "status", "id": 1})") + "\n") {
    slow.Send({&byte, 1});
    other.Call("status");
  }
  EXPECT_EQ(slow.Receive().value().at("id"), 1);
}

TEST_F(SocketServer, SilentClientsMakeWayButSubscribersStay) {
  Client subscriber = daemon.Connect();
  subscriber.Call("subscribe");
  std::list<Client> silent;
  for (size_t i = 0; i < Server::kMaxClients + 20; ++i) silent.emplace_back(daemon.socket_path());
  EXPECT_FALSE(silent.front().Receive());
  subscriber.Call("status");
  ExpectGoodService();
}

TEST_F(SocketServer, AnEndlessLineIsRefused) {
  Client endless = daemon.Connect();
  const std::string chunk(1 << 16, '1');
  while (endless.Send(chunk)) {
  }
  EXPECT_EQ(endless.Receive().value().at("error").at("message"),
            "a message may have at most 256 KiB; raise `memory` to allow more");
  ExpectGoodService();
}

TEST_F(SocketServer, UnfinishedLinesCannotPileUp) {
  const std::string unfinished(MaxInputBytes(kMemory), '1');
  std::list<Client> hoarders;
  for (size_t i = 0; i < MaxHeldBytes(kMemory) / unfinished.size() + 8; ++i) {
    EXPECT_TRUE(hoarders.emplace_back(daemon.socket_path()).Send(unfinished));
  }
  EXPECT_FALSE(hoarders.front().Receive());
  ExpectGoodService();
}

TEST_F(SocketServer, ASubscriberThatNeverReadsHarmsNobody) {
  Client deaf = daemon.Connect();
  deaf.Call("subscribe");
  // Far more than the socket holds, so the daemon's write to it never ends.
  deaf.Send(BatchOf(R"j({"jsonrpc": "2.0", "id": 1, "method": "eval",)j"
                    R"j( "params": {"program": "(range 9000)"}})j"));
  ExpectGoodService();
}

TEST_F(SocketServer, LoopingEvaluationsFailAndTakeTurns) {
  Client looping = daemon.Connect();
  EXPECT_EQ(looping.Request("eval", {{"program", "(spin 100)"}}).at("error").at("code"), 1);
  looping.Send(
      BatchOf(R"j({"jsonrpc": "2.0", "method": "eval", "params": {"program": "(spin 100)"}})j"));
  ExpectGoodService();
}

TEST_F(SocketServer, AHugeValueIsRefused) {
  const boost::json::object response = daemon.Connect().Request(
      "eval", {{"program", "(map (lambda (n) (range 1000)) (range 999))"}});
  EXPECT_EQ(response.at("error").at("code"), 1);
}

TEST_F(SocketServer, AHugeProgramIsRefused) {
  std::string program = "1";
  for (int depth = 0; depth < 13; ++depth) program = fmt::format("(+ {0} {0})", program);
  const boost::json::object response = daemon.Connect().Request("eval", {{"program", program}});
  EXPECT_EQ(response.at("error").at("message"), "a program may have at most 32 KiB");
}

TEST_F(SocketServer, AnIdWithAControlCharacterIsRefused) {
  const boost::json::object response =
      daemon.Connect().Request("submit", {{"id", "a\nb"}, {"problem", kGreet}});
  EXPECT_THAT(response.at("error").at("message").as_string().c_str(), HasSubstr("control"));
}

TEST_F(SocketServer, ADeletedSocketIsMadeAgain) {
  std::filesystem::remove(daemon.socket_path());
  ASSERT_TRUE(daemon.process().Says("was made again"));
  ExpectGoodService();
}

TEST_F(SocketServer, AnotherDaemonCannotTakeTheSocket) {
  const TempBank other;
  const Exit exit = Levin({"serve", other.path(), "--socket", daemon.socket_path()});
  EXPECT_EQ(exit.status, 3);
  EXPECT_THAT(exit.err, HasSubstr("another process is listening"));
  ExpectGoodService();
}

TEST_F(SocketServer, AStaleSocketIsReplacedButAFileIsNot) {
  daemon.Stop(SIGKILL);
  ASSERT_TRUE(std::filesystem::exists(daemon.socket_path()));
  const Exit exit = Levin({"serve", bank.path(), "--socket", bank.PathOf("levin.yaml")});
  EXPECT_EQ(exit.status, 2);
  EXPECT_EQ(bank.Read("levin.yaml"), kLoopSettings);
  EXPECT_TRUE(Daemon(bank).Connect().Call("problems").is_array());
}

}  // namespace
}  // namespace levin::test
