// Running levin as a service: waiting, editing, and what a person decides.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "config/io/json_text.h"
#include "config/io/json_value.h"
#include "tests/tools/engine/sample_bank.h"
#include "tests/tools/harness/daemon.h"

namespace levin::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view kLetterProblem = R"(examples:
  - {input: Ada, output: Ada Quillfeather}
  - {input: Grace, output: Grace Quillfeather}
  - {input: Émilie, output: Émilie Quillfeather}
  - {input: Sophie, output: Sophie Quillfeather}
)";

std::string BytesOfState(const TempBank& bank) {
  std::string bytes;
  for (const auto& file : std::filesystem::directory_iterator(bank.PathOf(".levin"))) {
    if (file.is_regular_file()) bytes += bank.Read(".levin/" + file.path().filename().string());
  }
  return bytes;
}

std::string ErrorOf(Client& client, std::string_view method, const boost::json::object& params) {
  return JsonText(client.Request(method, params)["error"]);
}

TEST(Wait, AnswersOnceAFileThatWasJustWrittenIsTrusted) {
  TempBank bank({{"add.yaml", AdditionProblem(5)}});
  const Daemon daemon(bank);
  Client client = daemon.Connect();
  for (const int amount : {6, 7}) {
    bank.Write("new.yaml", AdditionProblem(amount));
    const boost::json::value entry = client.Call("wait", {{"id", "new"}});
    EXPECT_EQ(entry.at("trusted"), true);
    EXPECT_GT(entry.at("first_solved_cpu_seconds").to_number<double>(), 0);
    EXPECT_EQ(
        client.Call("eval", {{"id", "new"}, {"args", ParseJsonText("[[0]]")}}).at("value").at(0),
        amount);
  }
  EXPECT_THAT(ErrorOf(client, "wait", {{"id", "none"}}), HasSubstr("no problem has"));
  EXPECT_THAT(ErrorOf(client, "wait", {{"id", "new"}, {"timeout", -1}}), HasSubstr("from 0"));
}

TEST(Wait, EndsAtTheTimeoutOrTheRestAndHoldsUpNobodyElse) {
  TempBank bank({{"hard.yaml", HopelessProblem(1)}, {"wrong.yaml", "exmaples: []"}});
  const Daemon daemon(bank, {"--threads", "1"});
  Client patient = daemon.Connect();
  patient.Send(R"({"jsonrpc": "2.0", "id": 1, "method": "wait", "params": ["hard"]})"
               "\n");
  patient.FinishSending();
  Client client = daemon.Connect();
  EXPECT_EQ(client.Call("wait", {{"id", "wrong"}}).at("status"), "invalid");
  const boost::json::value entry = client.Call("wait", {{"id", "hard"}, {"timeout", 0.05}});
  EXPECT_EQ(entry.at("resting"), false);
  EXPECT_EQ(entry.at("first_solved_cpu_seconds"), nullptr);
  bank.Write("levin.yaml", "sweeps: 1");
  EXPECT_EQ(patient.Receive().value().at("result").at("resting"), true);
}

TEST(Edits, KeepTheRestOfTheFileAndARefusalKeepsAllOfIt) {
  TempBank bank({{"add.yaml", "# Mine.\n" + AdditionProblem(5)}});
  permissions(bank.PathOf("add.yaml"), std::filesystem::perms::owner_all);
  const Daemon daemon(bank);
  Client client = daemon.Connect();
  const boost::json::value before = client.Call("wait", {{"id", "add"}});
  const boost::json::value urgent = client.Call("priority", {{"id", "add"}, {"priority", 3}});
  EXPECT_EQ(urgent.at("priority"), 3);
  EXPECT_GE(urgent.at("steps").as_int64(), before.at("steps").as_int64());

  const auto more = ParseJsonText(R"([{"input": [1000], "output": [1005]}])");
  EXPECT_EQ(client.Call("add_examples", {{"id", "add"}, {"examples", more}}).at("status"),
            "solved");
  const std::string edited = bank.Read("add.yaml");
  EXPECT_THAT(edited, testing::AllOf(HasSubstr("# Mine."), HasSubstr("[1005]")));
  EXPECT_EQ(std::filesystem::status(bank.PathOf("add.yaml")).permissions(),
            std::filesystem::perms::owner_all);

  EXPECT_THAT(ErrorOf(client, "add_examples",
                      {{"id", "add"}, {"examples", ParseJsonText(R"([{"input": [1]}])")}}),
              HasSubstr("output"));
  EXPECT_THAT(ErrorOf(client, "priority", {{"id", "add"}, {"priority", 99}}),
              HasSubstr("priority"));
  EXPECT_EQ(bank.Read("add.yaml"), edited);
}

TEST(Edits, KeepEveryDigitOfADecimal) {
  const TempBank bank;
  const Daemon daemon(bank, {"--sweeps", "4"});
  const auto call = [&](const std::string& method, const std::string& params) {
    return Levin({"call", "--bank", bank.path(), method, params}).out;
  };
  const std::string large = "12345678901.12345678";
  EXPECT_THAT(call("submit", R"(["same", {"examples": [{"input": 1.0, "output": 1.0}],
                                          "tests": [{"input": 0.00000001, "output": 5}]}])"),
              HasSubstr("decimal -> decimal"));
  call("add_examples", R"(["same", [{"input": )" + large + R"(, "output": )" + large + "}]]");
  EXPECT_THAT(bank.Read("same.yaml"), HasSubstr(large));
  EXPECT_THAT(call("wait", R"(["same", 1.8e2])"), HasSubstr("overfit"));
  EXPECT_EQ(call("eval", R"(["same", [)" + large + "]]"), R"({"value": )" + large + "}\n");
  EXPECT_THAT(call("problem", R"(["same"])"), HasSubstr(R"("inputs": [0.00000001])"));
  EXPECT_EQ(Levin({"call", "--bank", bank.path(), "remove", "[1.5]"}).err,
            "levin: the param \"id\" must be a string\n");
}

TEST(Edits, ReachTheFileBehindALinkInItsOwnEncoding) {
  const auto utf16 = [](std::u16string_view text) {
    return std::string(reinterpret_cast<const char*>(text.data()), 2 * text.size());
  };
  const std::u16string examples = u"examples:\r\n- {input: a, output: é}\r\n";
  const TempBank elsewhere({{"p.yaml", utf16(u"\ufeff" + examples)}});
  const TempBank bank;
  std::filesystem::create_symlink(elsewhere.PathOf("p.yaml"), bank.PathOf("p.yaml"));
  const Daemon daemon(bank, {"--sweeps", "1"});
  EXPECT_EQ(daemon.Connect().Call("priority", {{"id", "p"}, {"priority", 2}}).at("priority"), 2);
  EXPECT_EQ(elsewhere.Read("p.yaml"), utf16(u"\ufeffpriority: 2\r\n" + examples));
}

TEST(Remove, DeletesOnlyAProblemOfTheBank) {
  TempBank outer({{"beside.yaml", AdditionProblem(1)},
                  {"bank/levin.yaml", "sweeps: 1"},
                  {"bank/a/b.yaml", AdditionProblem(2)}});
  Process daemon(LevinCommand({"serve", outer.PathOf("bank")}));
  ASSERT_TRUE(daemon.Says("listening"));
  Client client(outer.PathOf("bank/.levin/socket"));
  for (const char* id : {"../beside", "levin", "a"}) {
    EXPECT_THAT(ErrorOf(client, "remove", {{"id", id}}), HasSubstr("no problem has"));
  }
  client.Call("remove", {{"id", "a/b"}});
  EXPECT_TRUE(client.Call("problems").as_array().empty());
  EXPECT_FALSE(std::filesystem::exists(outer.PathOf("bank/a/b.yaml")));
}

TEST(Pin, HoldsAcrossAKillAndAnEditUntilItIsUndone) {
  TempBank bank({{"add.yaml", AdditionProblem(5)}, {"hard.yaml", HopelessProblem(1)}});
  const auto evaluate = [&] { return Levin({"eval", "--bank", bank.path(), "add", "[0]"}).out; };
  Daemon daemon(bank, {"--sweeps", "8"});
  Client client = daemon.Connect();
  client.Call("wait", {{"id", "add"}});
  EXPECT_EQ(client.Call("pin", {{"id", "add"}}).at("pinned"), true);
  EXPECT_THAT(ErrorOf(client, "pin", {{"id", "hard"}}), HasSubstr("no program"));
  daemon.Stop(SIGKILL);

  bank.Write("add.yaml", AdditionProblem(9));
  EXPECT_EQ(ProblemIn(LearnFor(bank, 8), "add").at("pinned"), true);
  EXPECT_EQ(evaluate(), "[5]\n");
  EXPECT_THAT(Levin({"status", "--bank", bank.path()}).out, HasSubstr("solved, pinned"));
  EXPECT_THAT(Levin({"show", "--bank", bank.path(), "add"}).out,
              testing::ContainsRegex("\npinned [^\n]* 5"));
  EXPECT_EQ(Levin({"unpin", "--bank", bank.path(), "add"}).status, 0);
  EXPECT_EQ(evaluate(), "[9]\n");
  EXPECT_EQ(Levin({"pin", "--bank", bank.path(), "typo"}).status, 2);
}

TEST(Rename, WorksWithAndWithoutADaemon) {
  TempBank bank({{"add.yaml", AdditionProblem(5)}});
  LearnFor(bank, 8);
  EXPECT_EQ(Levin({"rename", "--bank", bank.path(), "add", "plus-five"}).status, 0);
  const TempBank elsewhere;
  Process daemon(LevinCommand({"serve", bank.path(), "--socket", elsewhere.PathOf("s")}));
  ASSERT_TRUE(daemon.Says("listening"));
  EXPECT_EQ(Levin({"rename", "--bank", bank.path(), "plus-five", "raise"}).status, 0);
  EXPECT_EQ(Levin({"rename", "--bank", bank.path(), "raise", "map"}).status, 2);
  daemon.Signal(SIGKILL);
  daemon.Wait();
  EXPECT_EQ(Levin({"eval", "--bank", bank.path(), "raise", "[1]"}).out, "[6]\n");
}

class ForgetTest : public ::testing::TestWithParam<bool> {};

TEST_P(ForgetTest, LeavesNoTraceInTheState) {
  TempBank bank({{"add.yaml", AdditionProblem(5)},
                 {"xq-letter.yaml", kLetterProblem},
                 {"xq-typo.yaml", "a: b"}});
  ASSERT_EQ(LearnFor(bank, 8).at("counts").at("solved"), 2);
  ASSERT_THAT(BytesOfState(bank), HasSubstr("Quillfeather"));
  std::optional<Daemon> daemon;
  if (GetParam()) daemon.emplace(bank);
  const std::vector<std::string> forget = {"forget", "--bank", bank.path(), "xq-letter", "xq-typo"};
  EXPECT_THAT(Levin(forget).err, HasSubstr("while its file is there"));

  std::filesystem::remove(bank.PathOf("xq-letter.yaml"));
  std::filesystem::remove(bank.PathOf("xq-typo.yaml"));
  EXPECT_EQ(Levin(forget).err, "");
  if (daemon) daemon->Stop(SIGKILL);
  EXPECT_THAT(BytesOfState(bank), Not(testing::AnyOf(HasSubstr("Quill"), HasSubstr("xq-"))));
  EXPECT_EQ(ProblemIn(StatusOf(bank), "add").at("status"), "solved");
  EXPECT_THAT(Levin(forget).err, HasSubstr("nothing is known"));
}

INSTANTIATE_TEST_SUITE_P(WithAndWithoutADaemon, ForgetTest, ::testing::Bool());

TEST(Events, GiveTheCpuTimeOfAllRuns) {
  TempBank bank({{"add.yaml", AdditionProblem(5)}, {"hard.yaml", HopelessProblem(1)}});
  const auto searched = LearnFor(bank, 9).at("cpu_seconds").to_number<double>();
  const Daemon daemon(bank, {"--sweeps", "9"});
  Client client = daemon.Connect();
  client.Call("subscribe");
  bank.Write("new.yaml", AdditionProblem(6));
  EXPECT_GT(client.AwaitEvent("solved", "new").at("cpu_seconds").to_number<double>(), searched);
}

}  // namespace
}  // namespace levin::test
