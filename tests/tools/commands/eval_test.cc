#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/tools/harness/problems.h"
#include "tests/tools/harness/process.h"

namespace levin::test {
namespace {

using ::testing::HasSubstr;

class EvalCommand : public ::testing::Test {
 protected:
  Exit Eval(std::vector<std::string> words, std::string_view input = {}) const {
    words.insert(words.begin(), {"eval", "--bank", bank.path()});
    return Levin(std::move(words), input);
  }

  TempBank bank;
};

TEST_F(EvalCommand, TakesArgumentsAsTheyAreTyped) {
  EXPECT_EQ(Eval({"append", "[1, 2]", "[]"}).out, "[1, 2]\n");
  EXPECT_EQ(Eval({"-", "-5", "-7"}).out, "2\n");
  EXPECT_EQ(Eval({"--", "+", "-5", "1"}).out, "-4\n");
  EXPECT_EQ(Eval({"reverse", R"("né \"x\"")"}).out, R"("\"x\" én")"
                                                    "\n");
  EXPECT_EQ(Eval({"(lambda (n) (tuple n (< n 0)))", "3", "--json"}).out,
            "{\"value\": [3, false]}\n");
}

TEST_F(EvalCommand, RunsConstantsAndComputedFunctions) {
  EXPECT_EQ(Eval({"(+ 1 2)"}).out, "3\n");
  EXPECT_EQ(Eval({"(+ 1 2)"}, "[]\n").out, "{\"value\": 3}\n");
  EXPECT_EQ(Eval({"(if true - +)", "7", "2"}).out, "5\n");
}

TEST_F(EvalCommand, AFailureIsStatusOne) {
  const Exit empty = Eval({"car", "[]"});
  EXPECT_EQ(empty.status, 1);
  EXPECT_EQ(empty.out, "");
  EXPECT_THAT(empty.err, HasSubstr("empty"));

  bank.Write("levin.yaml", kLoopSettings);
  EXPECT_EQ(Eval({"spin", "100"}).status, 1);
}

TEST_F(EvalCommand, BadInputIsStatusTwo) {
  EXPECT_EQ(Eval({"length", "[1]", "[2]"}).status, 2);
  EXPECT_EQ(Eval({"length", "7"}).status, 2);
  EXPECT_EQ(Eval({"(+ 1 true)"}).status, 2);
  EXPECT_EQ(Eval({"lenght", "[]"}).err, "levin: no problem or function is called \"lenght\"\n");
  EXPECT_THAT(Eval({"reverse", "word"}).err, HasSubstr("text needs double quotes"));
}

TEST_F(EvalCommand, AStreamGetsOneLineForEach) {
  const Exit exit = Eval({"car"}, "\xef\xbb\xbf[[4, 5]]\r\n[[]]\n\n{]\n7\n[[\"a\"]]");
  EXPECT_EQ(exit.status, 1);
  EXPECT_THAT(exit.out, ::testing::MatchesRegex(R"(\{"value": 4\}
\{"error": "[^"]*empty[^"]*"\}
\{"error": "not valid JSON[^"]*"\}
\{"error": "a line must be a JSON array of the arguments"\}
\{"value": "a"\}
)"));
  EXPECT_EQ(Eval({"car"}, "[[1]]\n").status, 0);
}

TEST_F(EvalCommand, AStreamGoesOnAfterAnOversizedLine) {
  EXPECT_EQ(Eval({"car"}, std::string(17 << 20, '[') + "\n[[1]]\n").out,
            "{\"error\": \"a line may have at most 16 MiB\"}\n{\"value\": 1}\n");
}

TEST_F(EvalCommand, AnswersEachLineBeforeTheNextArrives) {
  const std::string script = R"(
    coproc "$0" eval --bank "$1" length
    echo '[[1, 2]]' >&"${COPROC[1]}" && read -r answer <&"${COPROC[0]}" && echo "$answer")";
  EXPECT_EQ(Process({"bash", "-c", script, LevinCommand({}).front(), bank.path()}).Wait().out,
            "{\"value\": 2}\n");
}

TEST_F(EvalCommand, SeesDefinitionsThatChangedSinceTheLastRun) {
  bank.Write("levin.yaml", "primitives: [map]\ndefine: [{name: g, code: (lambda (n) (* 2 n))}]");
  bank.Write("double.yaml", kDoubleEach);
  ASSERT_EQ(Levin({"learn", bank.path(), "--sweeps", "3"}).status, 0);
  ASSERT_EQ(Eval({"double", "[4]"}).out, "[8]\n");

  bank.Write("levin.yaml", "define: [{name: g, code: (lambda (n) (* 3 n))}, {name: h, code: g}]");
  EXPECT_EQ(Eval({"g", "4"}).out, "12\n");
  EXPECT_EQ(Eval({"h", "5"}).out, "15\n");
  EXPECT_EQ(Eval({"double", "[4]"}).err, "levin: double is unsolved\n");
}

TEST_F(EvalCommand, LooksUpAnIdBeforeAName) {
  bank.Write("length.yaml", kDoubleEach);
  bank.Write("wrong.yaml", kMisspelt);
  EXPECT_EQ(Eval({"length", "[4]"}).err, "levin: length is unsolved\n");
  ASSERT_EQ(Levin({"learn", bank.path()}).status, 0);
  EXPECT_EQ(Eval({"length", "[4]"}).out, "[8]\n");
  EXPECT_EQ(Eval({"(lambda (xs) (length xs))", "[4]"}).out, "1\n");
  EXPECT_THAT(Eval({"wrong", "1"}).err, HasSubstr("wrong.yaml:1"));
}

}  // namespace
}  // namespace levin::test
