#include <csignal>
#include <filesystem>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/tools/harness/problems.h"
#include "tests/tools/harness/process.h"

namespace levin::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

// Lifts the default time limit, so that a busy machine gives the same result.
Exit Solve(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"solve", "--time", "1h"});
  return Levin(std::move(arguments));
}

TEST(SolveCommand, PrintsAProgramThatRunsAndStoresNothing) {
  const TempBank bank({{"double.yaml", kDoubleEach}});
  const Exit exit = Solve({bank.PathOf("double.yaml"), "--bank", bank.path(), "--json"});
  ASSERT_EQ(exit.status, 0) << exit.err;
  const boost::json::value entry = exit.Json();
  EXPECT_EQ(entry.at("id"), "double");
  EXPECT_EQ(entry.at("status"), "solved");
  EXPECT_EQ(entry.at("type"), "[int] -> [int]");
  EXPECT_EQ(entry.at("tests_passed"), 1);
  EXPECT_FALSE(std::filesystem::exists(bank.PathOf(".levin")));
  const std::string program(entry.at("program").as_string());
  EXPECT_EQ(Levin({"eval", "--bank", bank.path(), program, "[100, 7]"}).out, "[200, 14]\n");
}

TEST(SolveCommand, PrintsPythonThatRuns) {
  const TempBank bank({{"greet.yaml", kGreet}});
  const std::string module = Solve({bank.PathOf("greet.yaml"), "--python"}).out;
  EXPECT_EQ(Process({"python3", "-c", module + "\nprint(greet('Emmy'))"}).Wait().out, "Emmy!\n");
}

TEST(SolveCommand, NoSolutionIsStatusOne) {
  const TempBank bank({{"hopeless.yaml", kHopeless}});
  const Exit exit = Solve({bank.PathOf("hopeless.yaml"), "--sweeps", "2"});
  EXPECT_EQ(exit.status, 1);
  EXPECT_THAT(exit.out, ContainsRegex("status +unsolved"));
  EXPECT_THAT(exit.out, ContainsRegex("effort +2 sweeps"));
}

TEST(SolveCommand, ShowsTheTestThatAnOverfitProgramFails) {
  TempBank bank;
  const std::string file =
      bank.Write("p.yaml", std::string(kDoubleEach) + "  - {input: [3], output: [7]}\n");
  const Exit exit = Solve({file});
  EXPECT_EQ(exit.status, 1);
  EXPECT_THAT(exit.out, HasSubstr("test 2: [3] should give [7], but gives [6]\n"));
}

TEST(SolveCommand, AWrongFileIsStatusTwo) {
  const TempBank bank({{"wrong.yaml", kMisspelt}});
  const Exit exit = Solve({bank.PathOf("wrong.yaml"), "--json"});
  EXPECT_EQ(exit.status, 2);
  EXPECT_THAT(exit.err, HasSubstr("wrong.yaml:1"));
  EXPECT_EQ(exit.Json().at("status"), "invalid");
}

TEST(SolveCommand, AsksAQuestionWhoseAnswerCanBePasted) {
  TempBank bank;
  const std::string examples = "examples:\n  - {input: 2, output: 4}\n";
  const std::vector<std::string> solve = {bank.Write("p.yaml", examples), "--sweeps", "4",
                                          "--json"};
  const boost::json::value answers = Solve(solve).Json().at("question").at("answers");
  EXPECT_NE(answers.at(0).at("output"), answers.at(1).at("output"));

  bank.Write("p.yaml", examples + "  - " + answers.at(1).at("example").as_string().c_str());
  const boost::json::value second = Solve(solve).Json();
  EXPECT_EQ(second.at("status"), "solved");
  EXPECT_NE(second.at("program"), answers.at(0).at("program"));
}

TEST(SolveCommand, SaysWhatIsNotPinnedDown) {
  const TempBank bank({{"p.yaml", R"(examples:
  - {input: 12, output: false}
  - {input: 35, output: false}
  - {input: 40, output: true}
  - {input: 77, output: true}
sketch: (lambda (x) (< ? x))
)"}});
  const Exit exit = Solve({bank.PathOf("p.yaml"), "--sweeps", "8"});
  EXPECT_THAT(exit.out, HasSubstr("is somewhere from 35 to 39"));
  EXPECT_THAT(exit.out, HasSubstr("{input: 37, output: "));
}

TEST(SolveCommand, AsksUntilItIsSureAndKeepsTheAnswers) {
  const std::string top = R"(# Surnames.
examples:
  - {input: Ada Quist, output: Quist}
  - {input: Bartholomew Oak, output: Oak}
  - {input: Ivo Marchetti, output: Marchetti}
  - {input: Selma Rook, output: Rook}
  - {input: Al Young, output: Young}
)";
  const std::string rest = "unlabelled: [{input: Pia Bell}, {input: Mary Jo Moss}]\n";
  const TempBank bank({{"p.yaml", top + rest}});
  const std::vector<std::string> ask = {
      "solve", bank.PathOf("p.yaml"), "--ask", "--json", "--time", "1h", "--sweeps", "8"};
  const Exit stopped = Levin(ask, "");
  EXPECT_EQ(stopped.Json().at("doubtful"), boost::json::array{1});
  EXPECT_EQ(bank.Read("p.yaml"), top + rest);

  const Exit exit = Levin(ask, "\"\\q\"\nJo\n");
  EXPECT_THAT(exit.err, ContainsRegex("input +\"Mary Jo Moss\"\nguess +\"Moss\""));
  EXPECT_THAT(bank.Read("p.yaml"),
              ContainsRegex("^# Surnames.*Mary Jo Moss.*output.*Jo.*unlabelled"));
  EXPECT_EQ(exit.Json().at("examples_total"), 6);
  EXPECT_EQ(exit.Json().at("doubtful"), boost::json::array());
}

TEST(SolveCommand, AnAnswerToAMadeUpQuestionBecomesARowOfATable) {
  const std::string table = "name,last\nab cd,cd\nefg hij,hij\n";
  const TempBank bank({{"t.csv", table}});
  const Exit exit =
      Levin({"solve", bank.PathOf("t.csv"), "--ask", "--time", "1h", "--sweeps", "6"}, "\n");
  EXPECT_EQ(exit.status, 0) << exit.err;
  EXPECT_THAT(bank.Read("t.csv"), testing::MatchesRegex(table + "[^\n]+,[^\n]+\n"));
}

TEST(LearnCommand, EndsWithATableWhateverStaysUnsolved) {
  const TempBank bank(
      {{"double.yaml", kDoubleEach}, {"hopeless.yaml", kHopeless}, {"wrong.yaml", kMisspelt}});
  const Exit exit = Levin({"learn", bank.path(), "--sweeps", "5"});
  EXPECT_EQ(exit.status, 0);
  EXPECT_THAT(exit.out, ContainsRegex("\ndouble +solved +yes "));
  EXPECT_THAT(exit.out, ContainsRegex("\nwrong +invalid .*wrong.yaml:1"));
  EXPECT_THAT(exit.out, HasSubstr("3 problems: 1 solved, 1 unsolved, 1 invalid."));
  EXPECT_THAT(exit.err, HasSubstr("sweep 5: 1 of 3 solved\n"));
  EXPECT_EQ(Levin({"learn", bank.path(), "--sweeps", "6", "--quiet"}).err, "");
}

TEST(LearnCommand, CtrlCKeepsWhatWasLearnt) {
  const TempBank bank({{"double.yaml", kDoubleEach}, {"hopeless.yaml", kHopeless}});
  Process learn(LevinCommand({"learn", bank.path(), "--json"}));
  ASSERT_TRUE(Eventually([&] { return learn.ErrorSoFar().find("1 of 2") != std::string::npos; }));
  learn.Signal(SIGINT);
  const Exit exit = learn.Wait();
  EXPECT_EQ(exit.status, 0);
  EXPECT_EQ(ProblemIn(exit.Json(), "double").at("status"), "solved");
  const Exit status = Levin({"status", "--bank", bank.path(), "--json"});
  EXPECT_EQ(ProblemIn(status.Json(), "double"), ProblemIn(exit.Json(), "double"));
}

TEST(LearnCommand, DrawsALiveLineOnATerminal) {
  const TempBank bank({{"hopeless.yaml", kHopeless}});
  const std::string watch_until_drawn = R"(
import os, pty, signal, sys
child, terminal = pty.fork()
if child == 0:
    os.execv(sys.argv[1], sys.argv[1:])
seen = b""
while b" left" not in seen:
    seen += os.read(terminal, 4096)
os.kill(child, signal.SIGTERM)
os.waitpid(child, 0)
os.write(1, seen)
)";
  Process watcher({"python3", "-c", watch_until_drawn, LevinCommand({}).front(), "learn",
                   bank.path(), "--time", "30m"});
  EXPECT_THAT(watcher.Wait().out, ContainsRegex("sweep [0-9]+: 0 of 1 solved, [0-9.kMG]+ steps/s, "
                                                "[0-9]+ min [0-9]+ s left"));
}

}  // namespace
}  // namespace levin::test
