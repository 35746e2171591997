#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_to.hpp>
#include <csignal>
#include <fstream>
#include <random>

#include "tests/tools/harness/process.h"

namespace levin {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::IsEmpty;

class CompressTest : public testing::Test {
 protected:
  using Texts = std::vector<std::string>;

  std::vector<std::string> Command(std::string_view content) {
    Texts words = {"compress", folder_.Write("corpus.json", content), "-i", "10", "-a", "3"};
    words.insert(words.end(), flags_.begin(), flags_.end());
    return words;
  }

  boost::json::value CompressFile(std::string_view content) {
    last_ = test::Levin(Command(content));
    return last_.Json();
  }

  boost::json::value Compress(const Texts& programs) {
    return CompressFile(serialize(boost::json::array(programs.begin(), programs.end())));
  }

  std::string ErrorFor(std::string_view content) {
    const test::Exit exit = test::Levin(Command(content));
    EXPECT_EQ(exit.status, 2);
    return exit.err.substr(0, exit.err.find('\n'));
  }

  void ApplyNext(std::string_view result) {
    flags_.push_back("--apply=" + folder_.Write("result.json", result));
  }

  static Texts Each(const boost::json::value& result, std::string_view field) {
    Texts texts;
    for (const auto& entry : result.at("abstractions").as_array()) {
      texts.emplace_back(entry.at(field).as_string());
    }
    return texts;
  }

  static Texts Rewritten(const boost::json::value& result) {
    return boost::json::value_to<Texts>(result.at("rewritten"));
  }

  static Texts MapsAndFilters() {
    Texts programs;
    for (const char* item : {"(+ $1 1)", "(neg $1)", "(* $1 $1)", "(pair a (abs $1))",
                             "(- (length $2) $1)", "(mod (sq $1) 7)"}) {
      programs.push_back(fmt::format("(lam (fold $0 nil (lam (lam (cons {} $0)))))", item));
    }
    for (const char* test : {"(even? $1)", "(> $1 2)", "(not (prime? $1))", "(= 3 (half $1))",
                             "(< $1 (car $2))", "(divides? $1 12)"}) {
      programs.push_back(
          fmt::format("(lam (fold $0 nil (lam (lam (if {} (cons $1 $0) $0)))))", test));
    }
    return programs;
  }

  test::TempBank folder_;
  Texts flags_;
  test::Exit last_;
};

TEST_F(CompressTest, FindsMapAndFilterInFolds) {
  flags_ = {"-i", "2"};
  const auto result = Compress(MapsAndFilters());
  EXPECT_THAT(Each(result, "body"),
              ElementsAre("(lam (fold $0 nil (lam (lam (if (#0 $2 $1) (cons $1 $0) $0)))))",
                          "(lam (fold $0 nil (lam (lam (cons (#0 $2 $1) $0)))))"));
  EXPECT_THAT(Rewritten(result), Contains("(fn_1 (lam (lam (- (length $1) $0))))"));
}

TEST_F(CompressTest, FirstOrderKeepsBoundVariablesOutOfArguments) {
  flags_ = {"--first-order"};
  const auto result = Compress(MapsAndFilters());
  ASSERT_THAT(Each(result, "body"), testing::Not(IsEmpty()));
  for (const auto& entry : result.at("abstractions").as_array()) {
    EXPECT_THAT(entry.at("parameter_arities").as_array(), testing::Each(0));
  }
}

TEST_F(CompressTest, ASharedShapeAloneIsNotPromoted) {
  EXPECT_THAT(Each(Compress({"(+ (* a b) c)", "(- (max d e) f)", "(min (+ g h) i)"}), "body"),
              IsEmpty());
}

TEST_F(CompressTest, OverlappingMatchesCountOnce) {
  // The pair of tails matches six times, but three calls fit: they save 303, and it costs 202
  // apart from its parameter.
  const auto result = Compress({"(tail (tail (tail a)))", "(tail (tail (tail (tail (tail b)))))"});
  EXPECT_THAT(Each(result, "body"), ElementsAre("(tail (tail #0))"));
  EXPECT_EQ(result.at("abstractions").at(0).at("utility"), 101);
  EXPECT_EQ(result.at("abstractions").at(0).at("num_uses"), 6);
  EXPECT_EQ(result.at("original_cost"), 1008);
  EXPECT_EQ(result.at("final_cost"), 705);
  EXPECT_EQ(result.at("library_cost"), 302);
}

TEST_F(CompressTest, NoVariableEscapesItsBinder) {
  ApplyNext(
      R"json({"abstractions": [{"name": "f", "arity": 2, "body": "(map (lam (+ $0 #0)) #1)"}]})json");
  const Texts programs = {"(lam (map (lam (+ $0 (head $1))) $0))",
                          "(lam (map (lam (+ $0 (length $1))) $0))",
                          "(lam (map (lam (+ $0 $0)) $0))"};
  EXPECT_THAT(Rewritten(Compress(programs)),
              ElementsAre("(lam (f (head $0) $0))", "(lam (f (length $0) $0))", programs[2]));
  flags_.clear();
  const auto result = Compress(programs);
  EXPECT_THAT(Each(result, "body"), ElementsAre("(lam (map (lam (+ $0 (#0 $1))) $0))"));
  EXPECT_THAT(Rewritten(result), ElementsAre("(fn_0 head)", "(fn_0 length)", programs[2]));
}

TEST_F(CompressTest, ACallMayLieInItsOwnArgumentUnderAnotherLambda) {
  flags_ = {"-i", "1"};
  const auto map = [](std::string_view item, std::string_view list) {
    return fmt::format("(fold {} nil (lam (lam (cons {} $0))))", list, item);
  };
  const auto result = Compress({map(map("(pair $3 $1)", "$1"), "rows"), map("(neg $1)", "xs"),
                                map("(sq $1)", "ys"), map("(+ $1 1)", "zs")});
  EXPECT_THAT(Each(result, "body"), ElementsAre(map("(#1 $1)", "#0")));
  EXPECT_EQ(Rewritten(result).front(), "(fn_0 rows (lam (fn_0 $0 (lam (pair $1 $0)))))");
}

TEST_F(CompressTest, NoProgramsAndOneProgram) {
  const auto none = Compress({});
  EXPECT_EQ(none.at("num_abstractions"), 0);
  EXPECT_EQ(none.at("compression_ratio"), 1);
  EXPECT_THAT(Rewritten(Compress({"(lambda (f $0 a))"})), ElementsAre("(lam (f $0 a))"));
}

TEST_F(CompressTest, AnAbstractionMustServeTwoTasksUnlessTold) {
  const Texts programs = {"(f (g a b c) (g a b c))", "x"};
  EXPECT_EQ(Rewritten(Compress(programs)), programs);
  flags_ = {"--allow-single-task"};
  EXPECT_THAT(Rewritten(Compress(programs)), ElementsAre("(f fn_0 fn_0)", "x"));
}

TEST_F(CompressTest, TheSearchChargesNothingForParameters) {
  EXPECT_THAT(Each(Compress({"(p p p p)", "(q q q q)"}), "body"), ElementsAre("(#0 #0 #0 #0)"));
}

TEST_F(CompressTest, WithNoOtherUtilityBodiesAreFree) {
  const Texts programs = {"(f (g a) x)", "(h (g a) y)"};
  EXPECT_THAT(Each(Compress(programs), "body"), ElementsAre("(g a)"));
  flags_ = {"--no-other-util", "--rewritten-dreamcoder", "--utility-by-rewrite", "--silent"};
  const auto result = Compress(programs);
  EXPECT_EQ(result.at("abstractions").at(0).at("utility"), 202);
  EXPECT_TRUE(result.at("abstractions").at(0).at("tdfa_annotation").is_null());
  EXPECT_EQ(result.at("rewritten_dreamcoder").at(1), "(h #(g a) y)");
}

TEST_F(CompressTest, TagsAreKeptAndTellNodesApart) {
  flags_ = {"-i", "1"};
  const auto result = Compress({"(lam_7 (u v w $0_2 x))", "(lam_7 (u v w $0_3 x))",
                                "(lambda_7 (u v w $0_2 x))", "(lam_8 (u v w $0_2 x))"});
  flags_ = {"-i", "0"};
  EXPECT_THAT(Rewritten(Compress({"(lambda_7 (lam (lam_x $1_12 $0)))"})),
              ElementsAre("(lam_7 (lam (lam_x $1_12 $0)))"));
  EXPECT_THAT(Each(result, "body"), ElementsAre("(u v w #0 x)"));
  EXPECT_THAT(Rewritten(result), ElementsAre("(lam_7 (fn_0 $0_2))", "(lam_7 (fn_0 $0_3))",
                                             "(lam_7 (fn_0 $0_2))", "(lam_8 (fn_0 $0_2))"));
  ApplyNext(
      R"json({"abstractions": [{"name": "f", "arity": 1, "body": "(lam_7 (g $0_2 #0))"}]})json");
  EXPECT_THAT(Rewritten(Compress({"(lam_7 (g $0_2 a))", "(lam_8 (g $0_2 a))", "(lam_7 (g $0 a))"})),
              ElementsAre("(f a)", "(lam_8 (g $0_2 a))", "(lam_7 (g $0 a))"));
}

TEST_F(CompressTest, EtaLongLeavesNoCallWithArgumentsMissing) {
  const Texts prefixes = {"(f a b c d x)", "(f a b c d y)"};
  EXPECT_THAT(Each(Compress(prefixes), "body"), ElementsAre("(f a b c d)"));
  flags_ = {"--eta-long"};
  EXPECT_THAT(Each(Compress(prefixes), "body"), ElementsAre("(f a b c d #0)"));
  ApplyNext(R"json({"abstractions": [{"name": "s", "arity": 1, "body": "(f a b (#0 d e))"}]})json");
  EXPECT_THAT(Rewritten(Compress({"(lam (f a b (g $0 d e)))"})),
              ElementsAre("(lam (s (lam (lam (g $2 $1 $0)))))"));
}

TEST_F(CompressTest, ApplyKnowsInventionsByTheNamesThatStitchGaveThem) {
  flags_ = {"--fmt", "dreamcoder"};
  ApplyNext(R"json({"abstractions": [
    {"name": "fn_1", "arity": 1, "body": "(dreamcoder_abstraction_0 a #0 b)",
     "dreamcoder": "#(lambda (#(lambda (g $0)) a $0 b))"},
    {"name": "fn_2", "arity": 0, "body": "(h c)", "dreamcoder": "#(h c)"}]})json");
  EXPECT_THAT(
      Rewritten(CompressFile(
          R"json({"frontiers": [{"programs": [{"program": "(#(lambda (g $0)) a x b)"}]}]})json")),
      ElementsAre("(fn_1 x)"));
  EXPECT_EQ(last_.err, "fn_2 matches nothing\n");
}

// Long lists of random bits, on which a search with three parameters has no end in sight.
std::string CoinTosses() {
  std::mt19937 random(1);
  boost::json::array programs;
  for (int i = 0; i < 12; ++i) {
    std::string program;
    for (int j = 0; j < 60; ++j) program += random() % 2 == 0 ? "(next h " : "(next t ";
    programs.emplace_back(program + "end" + std::string(60, ')'));
  }
  return serialize(programs);
}

TEST_F(CompressTest, ASearchThatReachesItsBoundSaysSoAndMakesDoWithFewerParameters) {
  flags_ = {"--steps", "4000000", "-i", "3"};
  EXPECT_GT(CompressFile(CoinTosses()).at("compression_ratio").to_number<double>(), 1.5);
  EXPECT_THAT(last_.err, EndsWith("--steps 4000000: the result is the best so far\n"));
}

bool Catches(const test::Process& process, int signal) {
  std::ifstream status(fmt::format("/proc/{}/status", process.pid()));
  std::string word;
  while (status >> word && word != "SigCgt:") {
  }
  uint64_t caught = 0;
  status >> std::hex >> caught;
  return (caught >> (signal - 1) & 1) != 0;
}

TEST_F(CompressTest, SigtermGivesTheBestSoFar) {
  flags_ = {"--steps", "1000000000000"};
  test::Process process(test::LevinCommand(Command(CoinTosses())));
  ASSERT_TRUE(test::Eventually([&] { return Catches(process, SIGTERM); }));
  process.Signal(SIGTERM);
  const test::Exit exit = process.Wait();
  EXPECT_EQ(exit.status, 0);
  EXPECT_EQ(exit.err, "stopped on request: the result is the best so far\n");
  EXPECT_EQ(Rewritten(exit.Json()).size(), 12);
}

TEST_F(CompressTest, MiningItsOwnOutputEndsAndReusesNoName) {
  flags_ = {"-i", "1"};
  Texts programs = MapsAndFilters();
  Texts names;
  for (int round = 0; round < 6; ++round) {
    const auto result = Compress(programs);
    for (const std::string& name : Each(result, "name")) names.push_back(name);
    programs = Rewritten(result);
  }
  EXPECT_THAT(names, ElementsAre("fn_0", "fn_1", "fn_2", "fn_3"));
}

TEST_F(CompressTest, ApplyRepeatsTheRewriteAndExtendsToNewPrograms) {
  const auto result = Compress(MapsAndFilters());
  ApplyNext(serialize(result));
  EXPECT_EQ(Compress(MapsAndFilters()), result);
  EXPECT_THAT(Rewritten(Compress({"(lam (fold $0 nil (lam (lam (cons (new $1) $0)))))", "x"})),
              ElementsAre("(fn_1 (lam (lam (new $0))))", "x"));
  EXPECT_THAT(ErrorFor(R"json(["(fn_0 x)"])json"),
              EndsWith("result.json: abstraction 0: the name `fn_0` is already in use"));
}

TEST_F(CompressTest, ReadsAndWritesDreamCoderPrograms) {
  flags_ = {"--fmt", "dreamcoder"};
  const auto result = CompressFile(R"json({"frontiers": [
    {"programs": [{"program": "(f (#(lambda (g $0)) a) (lambda (h $0 b c)) x)"}]},
    {"programs": []},
    {"programs": [{"program": "(f (#(lambda (g $0)) d) (lambda (h $0 b c)) y)"},
                  {"program": "(a b c d e f g h i j k l)"}]}]})json");
  EXPECT_EQ(result.at("original_cost"), 2 * 808);
  EXPECT_EQ(result.at("rewritten_dreamcoder").at(0),
            "(#(lambda (f (#(lambda (g $0)) $0) (lambda (h $0 b c)))) a x)");
}

TEST_F(CompressTest, WritesToAFileInANewFolder) {
  flags_ = {"--out", folder_.PathOf("out/out.json")};
  EXPECT_EQ(test::Levin(Command("\xEF\xBB\xBF[\"(f\\n\\ta)\"]\r\n")).out, "");
  EXPECT_THAT(Rewritten(boost::json::parse(folder_.Read("out/out.json"))), ElementsAre("(f a)"));
}

TEST_F(CompressTest, AMalformedProgramGetsItsIndexAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"(f (g a)", "column 1: `(` is never closed"},
      {"(f a))", "column 6: `)` closes nothing"},
      {"(f ())", "column 5: expected an expression"},
      {"", "column 1: expected an expression"},
      {"(lam)", "column 5: a lambda needs a body"},
      {"(lambda (x) x)", "column 13: a lambda takes only one body"},
      {"(f lam)", "column 4: `lam` must follow `(`"},
      {"(f $x)", "column 4: `$` must be followed by a number"},
      {"(f $64)", "column 4: the index of `$64` must be below 64"},
      {"(f #0)", "column 4: `#0` belongs in an abstraction, not a program"},
      {std::string(100'000, '('),
       "column 5002: nested more than 5000 deep, counting each argument as a level"},
  };
  for (const auto& [program, cause] : cases) {
    EXPECT_THAT(ErrorFor(serialize(boost::json::array{"ok", program})),
                EndsWith("corpus.json: program 1: " + cause));
  }
  EXPECT_THAT(ErrorFor("[\"a\", 3]"), EndsWith("program 1: expected a string"));
  EXPECT_THAT(ErrorFor("[\"a\",\n]"), EndsWith(":2: not valid JSON: syntax error at `]`"));
  EXPECT_THAT(ErrorFor("{}"), EndsWith("give --fmt dreamcoder"));
}

}  // namespace
}  // namespace levin
