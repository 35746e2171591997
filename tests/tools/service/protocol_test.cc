// JSON-RPC 2.0, as its specification words it, against the real daemon.

#include <string>

#include "boost/json/parse.hpp"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/tools/harness/daemon.h"
#include "tools/levin/service/rpc.h"

namespace levin::test {
namespace {

class Protocol : public ::testing::Test {
 protected:
  boost::json::value Exchange(const std::string& line) {
    client.Send(line + "\n");
    return client.Receive().value();
  }

  TempBank bank;
  Daemon daemon{bank};
  Client client = daemon.Connect();
};

TEST_F(Protocol, EchoesEveryKindOfId) {
  for (const std::string id : {"7", "-1", "1.5", R"("x\n")", "null", "18446744073709551615"}) {
    EXPECT_EQ(Exchange(R"({"jsonrpc": "2.0", "method": "library", "id": )" + id + "}"),
              boost::json::parse(R"({"jsonrpc": "2.0", "result": [], "id": )" + id + "}"));
  }
}

TEST(Rpc, ANumberThatIsAnIdKeepsItsSpelling) {
  for (const std::string id : {"1.0", "1e2", "-0", "0", "0.10", "123456789012345678901234567890"}) {
    const std::string request = R"({"params": {"id": 5}, "id": )" + id + "}";
    EXPECT_EQ(rpc::ParseMessage(request).requests.at(0).id, id);
    EXPECT_EQ(rpc::ParseMessage("[7, " + request + "]").requests.at(1).id, id);
  }
}

TEST_F(Protocol, GivesTheSpecifiedErrorsAndGoesOn) {
  struct Case {
    std::string line;
    int code;
    std::string id = "null";
  };
  const std::string head = R"({"jsonrpc": "2.0", "id": 4, )";
  const std::vector<Case> cases = {
      {R"({"jsonrpc": "2.0", "method": "status)", -32700},
      {"\"\xff\"", -32700},
      {std::string(100'000, '['), -32700},
      {"[]", -32600},
      {"12", -32600},
      {R"({"jsonrpc": "2.0", "method": 1})", -32600},
      {R"({"jsonrpc": "2.0", "method": "status", "id": [4]})", -32600},
      {R"({"method": "status", "id": 4})", -32600, "4"},
      {head + R"("method": "status", "params": "x"})", -32600, "4"},
      {head + R"("method": "status", "params": null})", -32600, "4"},
      {head + R"("method": "statuses"})", -32601, "4"},
      {head + R"("method": "status", "params": [1]})", -32602, "4"},
      {head + R"("method": "problem"})", -32602, "4"},
      {head + R"("method": "problem", "params": {"id": 3}})", -32602, "4"},
      {head + R"("method": "problems", "params": {"state": "solved"}})", -32602, "4"},
      {head + R"("method": "problems", "params": {"status": "done"}})", -32602, "4"},
      {head + R"("method": "subscribe", "params": {"since": -1}})", -32602, "4"},
      {head + R"("method": "subscribe", "params": {"since": 999}})", -32602, "4"},
      {head + R"("method": "eval", "params": {"program": "car", "args": [[]]}})", 1, "4"},
  };
  for (const auto& [line, code, id] : cases) {
    const boost::json::object response = Exchange(line).as_object();
    EXPECT_EQ(response.at("error").at("code"), code) << line;
    EXPECT_EQ(response.at("id"), boost::json::parse(id)) << line;
    EXPECT_FALSE(response.contains("result"));
  }
}

TEST_F(Protocol, NeverAnswersANotification) {
  client.Send(R"({"jsonrpc": "2.0", "method": "status"}
{"jsonrpc": "2.0", "method": "statuses"}
[{"jsonrpc": "2.0", "method": "status"}, {"jsonrpc": "2.0", "method": "problem"}]
)");
  EXPECT_EQ(Exchange(R"({"jsonrpc": "2.0", "method": "status", "id": 9})").at("id"), 9);
}

TEST_F(Protocol, AnswersABatchWithOneArray) {
  const boost::json::value responses =
      Exchange(R"([{"jsonrpc": "2.0", "method": "status"},)"
               R"( {"jsonrpc": "2.0", "method": "eval", "params": ["+", [2, 3]], "id": "a"},)"
               R"( 1, {"jsonrpc": "2.0", "method": "status"}])");
  ASSERT_EQ(responses.as_array().size(), 2);
  EXPECT_EQ(responses.at(0).at("result").at("value"), 5);
  EXPECT_EQ(responses.at(1).at("error").at("code"), -32600);
}

TEST_F(Protocol, LimitsABatch) {
  std::string batch = "[0";
  for (size_t i = 1; i < rpc::kMaxBatch; ++i) batch += ",0";
  EXPECT_EQ(Exchange(batch + "]").as_array().size(), rpc::kMaxBatch);
  EXPECT_EQ(Exchange(batch + ",0]").at("error").at("code"), -32600);
}

TEST_F(Protocol, AnswersALastLineThatHasNoNewline) {
  client.Send(
      "\r\n"
      R"({"jsonrpc": "2.0", "method": "status", "id": 1})");
  client.FinishSending();
  EXPECT_EQ(client.Receive().value().at("id"), 1);
  EXPECT_FALSE(client.Receive());
}

}  // namespace
}  // namespace levin::test
