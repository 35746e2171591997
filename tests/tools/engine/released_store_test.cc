// format1/ is a bank with the store that the first release wrote for it, in two runs of nine
// sweeps. Between them, greet.yaml was deleted. Never write that store again.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "absl/strings/str_replace.h"
#include "bank/store/store.h"
#include "tests/tools/engine/sample_bank.h"
#include "tests/tools/harness/daemon.h"

namespace levin::test {
namespace {

class ReleasedStoreTest : public ::testing::Test {
 protected:
  ReleasedStoreTest() {
    std::filesystem::copy(SourcePath("tests/tools/engine/format1"), bank.path());
    std::filesystem::create_directory(bank.PathOf(".levin"));
    std::filesystem::rename(bank.PathOf("store.db"), bank.PathOf(".levin/store.db"));
  }

  std::string Evaluate(const std::string& word, const std::string& argument) const {
    return Levin({"eval", "--bank", bank.path(), word, argument}).out;
  }

  void ExpectTheSameMeanings() const {
    EXPECT_EQ(Evaluate("bills", "[2]"), "[1083]\n");
    EXPECT_EQ(Evaluate("tariff", "1"), "1046\n");
    EXPECT_EQ(Evaluate("slipped", "[1, 2]"), "[2, 1]\n");
    EXPECT_EQ(Evaluate("squares-plus-five", "[1, 2]"), "[9, 6]\n");
    EXPECT_EQ(Evaluate("(lambda (xs) (f1 100 xs))", "[1, 2]"), "[104, 101]\n");
    EXPECT_EQ(Evaluate("greet-2", R"("Emmy")"), "\"Dear Emmy\"\n");
  }

  TempBank bank;
};

TEST_F(ReleasedStoreTest, AQueryFindsEveryAnswerAndItsEffort) {
  const boost::json::value status = StatusOf(bank);
  EXPECT_EQ(status.at("sweeps"), 9);
  EXPECT_EQ(status.at("seq"), 25);
  EXPECT_EQ(status.at("counts").at("solved"), 4);
  EXPECT_EQ(ProblemIn(status, "slipped").at("status"), "approximate");
  EXPECT_EQ(ProblemIn(status, "bills").at("program"), "(lambda (xs) (map tariff xs))");
  EXPECT_EQ(ProblemIn(status, "bills").at("steps"), 9394);
  EXPECT_EQ(ProblemIn(status, "squares-plus-two").at("program"), "(lambda (xs) (f1 2 xs))");
  EXPECT_EQ(ProblemIn(status, "squares-plus-two").at("solved_sweep"), 8);
  ExpectTheSameMeanings();
}

TEST_F(ReleasedStoreTest, ARunGoesOnFromIt) {
  EXPECT_EQ(LearnFor(bank, 1).at("counts").at("solved"), 4);
  ExpectTheSameMeanings();
}

TEST_F(ReleasedStoreTest, ADeletedProblemThatComesBackHasItsAnswer) {
  bank.Write("greet.yaml", R"(examples:
  - {input: Ada, output: Dear Ada}
  - {input: Grace Hopper, output: Dear Grace Hopper}
  - {input: Émilie, output: Dear Émilie}
  - {input: Sophie, output: Dear Sophie}
)");
  EXPECT_EQ(ProblemIn(StatusOf(bank), "greet").at("program"), R"((lambda (s) (append "Dear " s)))");
}

TEST_F(ReleasedStoreTest, AFunctionKeepsANameThatABuiltinHasTakenSince) {
  {
    StoreWriter store(bank.PathOf(".levin"));
    Rows rows = StoreReader::Open(bank.PathOf(".levin"))->Read();
    for (auto& [key, text] : rows.learned)
      absl::StrReplaceAll({{"(f1 ", "(round "}, {"\"f1\"", "\"round\""}}, &text);
    store.Commit(rows, {});
  }
  for (int run = 0; run < 3; ++run) {
    EXPECT_EQ(Evaluate("squares-plus-five", "[1, 2]"), "[9, 6]\n");
    EXPECT_EQ(Evaluate("(lambda (xs) (round 100 xs))", "[1, 2]"), "[104, 101]\n");
    EXPECT_EQ(Evaluate("(lambda (x) (builtin.round 1 x))", "0.26"), "0.3\n");
    LearnFor(bank, 1);
  }
}

TEST_F(ReleasedStoreTest, ItsHistoryIsReplayed) {
  const Daemon daemon(bank, {"--sweeps", "1"});
  Client client = daemon.Connect();
  client.Call("subscribe", {{"since", 0}});
  EXPECT_EQ(client.AwaitEvent("approximate", "slipped").at("seq"), 7);
  EXPECT_EQ(client.AwaitEvent("improved", "greet").at("seq"), 11);
  EXPECT_EQ(client.AwaitEvent("promoted", "f1").at("seq"), 22);
}

}  // namespace
}  // namespace levin::test
