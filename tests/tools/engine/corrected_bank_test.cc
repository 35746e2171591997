// What commands say after a problem has been corrected or deleted.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "tests/tools/engine/sample_bank.h"
#include "tests/tools/harness/problems.h"
#include "tests/tools/harness/process.h"

namespace levin::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class CorrectedBankTest : public ::testing::Test {
 protected:
  Exit Ask(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin() + 1, {"--bank", bank.path()});
    return Levin(std::move(arguments));
  }

  TempBank bank;
};

TEST_F(CorrectedBankTest, ANameMeansThePresentSolutionEverywhere) {
  bank.Write("fees/fee.yaml", AdditionProblem(41));
  LearnFor(bank, 12);
  bank.Write("fees/fee.yaml", AdditionProblem(73));
  EXPECT_THAT(Ask({"eval", "fee", "[0]"}).err, HasSubstr("unsolved"));
  EXPECT_NE(Ask({"eval", "(fee (list 0))"}).status, 0);
  // With no promotion, as when a run ends before the next one.
  for (const std::vector<std::string>& flags : {std::vector<std::string>{"--frozen"}, {}}) {
    LearnFor(bank, 12, flags);
    EXPECT_EQ(Ask({"eval", "fee", "[0]"}).out, "[73]\n");
    EXPECT_EQ(Ask({"eval", "(lambda (xs) (fee xs))", "[0]"}).out, "[73]\n");
    EXPECT_THAT(Ask({"export", "--to", "yaml", "--all"}).out,
                AllOf(HasSubstr("name: \"fee\""), HasSubstr("73"), Not(HasSubstr("41"))));
  }
  EXPECT_EQ(StatusOf(bank).at("library").as_array().size(), 1);
}

TEST_F(CorrectedBankTest, OneMoreExampleThatFitsLeavesNoGap) {
  bank.Write("greet.yaml", kGreet);
  LearnFor(bank, 8);
  bank.Write("greet.yaml", std::string(kGreet) + "  - {input: Emmy, output: Emmy!}\n");
  EXPECT_EQ(Ask({"eval", "greet", R"("Al")"}).out, "\"Al!\"\n");
  EXPECT_EQ(ProblemIn(StatusOf(bank), "greet").at("status"), "solved");
}

TEST_F(CorrectedBankTest, WhatIsDeletedIsExportedOnlyOnRequest) {
  bank.Write("levin.yaml", "define: [{name: magic, code: (lambda (x) (* x 424243))}]");
  bank.Write("secret.yaml", AdditionProblem(918273));
  bank.Write("kept.yaml", AdditionProblem(7));
  LearnFor(bank, 12);
  std::filesystem::remove(bank.PathOf("secret.yaml"));
  std::filesystem::remove(bank.PathOf("levin.yaml"));

  const auto is_clean = AllOf(HasSubstr("kept"), Not(HasSubstr("918273")), Not(HasSubstr("secret")),
                              Not(HasSubstr("magic")));
  for (const char* format : {"python", "prolog", "dot", "yaml"})
    EXPECT_THAT(Ask({"export", "--to", format}).out, is_clean) << format;
  ASSERT_EQ(Ask({"report", "-o", bank.PathOf("report.html")}).status, 0);
  EXPECT_THAT(bank.Read("report.html"), is_clean);
  EXPECT_THAT(Ask({"export", "--to", "python", "--all"}).out, HasSubstr("918273"));
  EXPECT_EQ(Ask({"eval", "magic", "1"}).status, 2);
}

TEST_F(CorrectedBankTest, ACallIsExportedAsACallOnlyIfSeveralProgramsMakeIt) {
  bank.Write("levin.yaml", "primitives: [map, +, reverse, cdr]");
  bank.Write("mail.yaml", AdditionProblem(918273));
  LearnFor(bank, 10);
  bank.Write("phone.yaml", R"(examples:
  - {input: [1, 2, 30], output: [918303, 918275, 918274]}
  - {input: [7, 0], output: [918273, 918280]})");
  ASSERT_THAT(std::string(ProblemIn(LearnFor(bank, 10), "phone").at("program").as_string()),
              HasSubstr("(mail "));
  EXPECT_THAT(Ask({"export", "--to", "python", "phone"}).out, Not(HasSubstr("mail")));
  bank.Write("fax.yaml", R"(examples:
  - {input: [1, 2, 30], output: [918275, 918303]}
  - {input: [7, 0], output: [918273]})");
  LearnFor(bank, 10);
  EXPECT_THAT(Ask({"export", "--to", "python", "phone"}).out, HasSubstr("def mail("));
}

}  // namespace
}  // namespace levin::test
