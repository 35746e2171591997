// A bank, or a part of one, that is away for a while or for good.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "boost/json/serialize.hpp"
#include "tests/tools/engine/sample_bank.h"
#include "tests/tools/harness/daemon.h"

namespace levin::test {
namespace {

class AbsentBankTest : public ::testing::Test {
 protected:
  static constexpr std::string_view kSettings =
      "define: [{name: mix, code: '(lambda (x) (mod (* x 7919) 1009))'}]";
  static constexpr std::string_view kMixed =
      "examples: [{input: 1, output: 856}, {input: 5, output: 244}, {input: 9, output: 641},"
      " {input: 13, output: 29}]";

  // Each problem's sweeps and program.
  static std::string AllBestPrograms(const boost::json::value& problems) {
    std::string text;
    for (const boost::json::value& problem : problems.as_array()) {
      text += serialize(problem.at("sweeps")) + serialize(problem.at("program"));
    }
    return text;
  }

  // Returns once it is idle, and paused so that it cannot make up for what it loses.
  void Serve(std::vector<std::string> flags) {
    flags.insert(flags.begin(),
                 {"serve", bank, "--sweeps", "5", "--socket", disk.PathOf("socket")});
    daemon.emplace(UnprivilegedLevinCommand(std::move(flags)));
    ASSERT_TRUE(daemon->Says("idle"));
    client.emplace(disk.PathOf("socket"));
    client->Call("pause");
  }
  std::string Served() { return AllBestPrograms(client->Call("problems")); }
  bool Warns(std::string_view text) {
    return serialize(client->Call("status").at("warnings")).find(text) != std::string::npos;
  }

  void Unmount() {
    std::filesystem::rename(bank, disk.PathOf("away"));
    std::filesystem::create_directory(bank);
  }
  void Mount() { std::filesystem::rename(disk.PathOf("away"), bank); }

  void ExpectSubmissionRefused() {
    const boost::json::object response =
        client->Request("submit", {{"id", "x"}, {"problem", kMixed}});
    EXPECT_THAT(serialize(response), testing::HasSubstr("the bank has vanished"));
    EXPECT_TRUE(std::filesystem::is_empty(bank));
  }

  TempBank disk{{"bank/levin.yaml", kSettings},
                {"bank/hard.yaml", HopelessProblem(1)},
                {"bank/sub/mixed.yaml", kMixed}};
  const std::string bank = disk.PathOf("bank");
  const std::string state = disk.PathOf("state");
  std::optional<Process> daemon;
  std::optional<Client> client;
};

TEST_F(AbsentBankTest, BudgetsAndProgramsOutliveTheSettingsFile) {
  Serve({});
  const std::string before = Served();
  ASSERT_THAT(before, testing::StartsWith("5null"));
  ASSERT_THAT(before, testing::HasSubstr("(mix "));
  std::filesystem::remove(disk.PathOf("bank/levin.yaml"));
  ASSERT_TRUE(Eventually([&] { return Served().starts_with("0null"); }));
  disk.Replace("bank/levin.yaml", kSettings);
  ASSERT_TRUE(Eventually([&] { return !Served().starts_with("0null"); }));
  EXPECT_EQ(Served(), before);
}

TEST_F(AbsentBankTest, AProgramThatATypoCostIsFoundAgain) {
  Serve({});
  disk.Replace("bank/levin.yaml", "define: [{name: mix, code: '(lambda (x) (+ x 1))'}]");
  ASSERT_TRUE(Eventually([&] { return Served() == "0null0null"; }));
  disk.Replace("bank/levin.yaml", kSettings);
  ASSERT_TRUE(Eventually([&] { return Served().starts_with("5null"); }));
  client->Call("resume");
  EXPECT_TRUE(Eventually([&] { return client->Call("status").at("counts").at("solved") == 1; }));
}

TEST_F(AbsentBankTest, StartingOnTheEmptyMountPointLosesNothing) {
  const Exit first = Levin({"learn", bank, "--state", state, "--sweeps", "5", "--json"});
  Unmount();
  EXPECT_THAT(Levin({"learn", bank, "--state", state}).err, testing::HasSubstr("vanished"));
  Serve({"--state", state});
  ExpectSubmissionRefused();
  Mount();
  ASSERT_TRUE(Eventually([&] { return !Warns("vanished"); }));
  EXPECT_EQ(Served(), AllBestPrograms(first.Json().at("problems")));
}

TEST_F(AbsentBankTest, NothingIsSubmittedToTheMountPoint) {
  Serve({});
  const std::string before = Served();
  Unmount();
  ExpectSubmissionRefused();
  ASSERT_TRUE(Eventually([&] { return Warns("vanished"); }));
  Mount();
  ASSERT_TRUE(Eventually([&] { return !Warns("vanished"); }));
  EXPECT_EQ(Served(), before);
}

TEST_F(AbsentBankTest, ADaemonStopsIfAnotherBankTakesThePlaceOfItsOwn) {
  Serve({});
  const std::string before = Served();
  Unmount();
  disk.Write("bank/new.yaml", AdditionProblem(3));
  const Exit exit = daemon->Wait();
  EXPECT_EQ(exit.status, 3);
  EXPECT_THAT(exit.err, testing::HasSubstr("was moved away"));
  const Exit old = Levin({"status", "--bank", disk.PathOf("away"), "--json"});
  EXPECT_EQ(AllBestPrograms(old.Json().at("problems")), before);
}

TEST_F(AbsentBankTest, WhatCannotBeReadIsReportedAndKept) {
  using std::filesystem::perms;
  Serve({});
  const std::string before = Served();
  for (const perms mode : {perms::owner_read, perms::none}) {
    std::filesystem::permissions(disk.PathOf("bank/sub"), mode);
    EXPECT_TRUE(Eventually([&] { return Warns("cannot read sub: Permission denied"); }));
    EXPECT_EQ(Served(), before);
    std::filesystem::permissions(disk.PathOf("bank/sub"), perms::owner_all);
    EXPECT_TRUE(Eventually([&] { return !Warns("cannot read"); }));
  }
  std::filesystem::create_symlink("nowhere", disk.PathOf("bank/x.yaml"));
  EXPECT_THAT(Levin({"status", "--bank", bank}).out, testing::HasSubstr("cannot read x.yaml"));
}

}  // namespace
}  // namespace levin::test
