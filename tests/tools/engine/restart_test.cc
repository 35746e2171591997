// What one run hands on to the next.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "bank/store/store.h"
#include "scheduler/engine/parsed_file.h"
#include "tests/tools/engine/sample_bank.h"
#include "tests/tools/harness/daemon.h"

namespace levin::test {
namespace {

TEST(Restart, SharesAreStoredAsTheyEndInCaseOfAKill) {
  const TempBank bank({{"hard.yaml", HopelessProblem(1)}});
  Daemon daemon(bank, {"--threads", "1"});
  const auto has_notes = [&] {
    const Rows rows = StoreReader::Open(bank.PathOf(".levin"))->Read();
    return !rows.progress.empty() && !rows.progress.begin()->second.unfinished.empty();
  };
  ASSERT_TRUE(Eventually(has_notes));
  EXPECT_GT(ProblemIn(StatusOf(bank), "hard").at("searched_bits").as_int64(), 10);
}

TEST(Restart, ALargeBankComesFromTheCacheAsItDoesFromItsFiles) {
  TempBank bank({{"add.yaml", AdditionProblem(5)}});
  for (size_t i = 0; i < 2 * ParsedFile::kLeastProblems; ++i) {
    bank.Write(fmt::format("{}.yaml", i), "{priority: 1, examples: [{input: é, output: [-1]}]}");
  }
  // Files that are very fresh are not trusted to keep their stamps.
  ASSERT_TRUE(Eventually([&] {
    LearnFor(bank, 6);
    return std::filesystem::exists(bank.PathOf(".levin/parsed"));
  }));
  bank.Write("7.yaml", AdditionProblem(5));
  const boost::json::value cached = StatusOf(bank);
  EXPECT_EQ(ProblemIn(cached, "7").at("status"), "solved");

  std::string bytes = bank.Read(".levin/parsed");
  for (size_t at = 100; at < bytes.size(); at += 5000) ++bytes[at];
  bank.Write(".levin/parsed", bytes.substr(0, bytes.size() - 9));
  EXPECT_EQ(StatusOf(bank), cached);
  std::filesystem::remove(bank.PathOf("add.yaml"));
  EXPECT_EQ(Levin({"forget", "--bank", bank.path(), "add"}).status, 0);
  EXPECT_FALSE(std::filesystem::exists(bank.PathOf(".levin/parsed")));
}

}  // namespace
}  // namespace levin::test
