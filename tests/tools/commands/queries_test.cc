#include <filesystem>

#include "absl/strings/str_join.h"
#include "config/io/json_text.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/tools/harness/problems.h"
#include "tests/tools/harness/process.h"

namespace levin::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

class QueryCommand : public ::testing::Test {
 protected:
  void Learn(const std::string& sweeps = "5") const {
    const Exit exit = Levin({"learn", bank.path(), "--sweeps", sweeps});
    ASSERT_EQ(exit.status, 0) << exit.err;
  }
  Exit Query(std::vector<std::string> words) const {
    words.insert(words.end(), {"--bank", bank.path()});
    return Levin(std::move(words));
  }
  std::vector<std::string> NamesOfType(const std::string& type) const {
    std::vector<std::string> names;
    const boost::json::value entries = Query({"library", "--json", "--type", type}).Json();
    for (const boost::json::value& entry : entries.as_array()) {
      names.emplace_back(entry.at("name").as_string());
    }
    return names;
  }

  TempBank bank;
};

TEST_F(QueryCommand, OnlyReads) {
  bank.Write("double.yaml", kDoubleEach);
  EXPECT_THAT(Query({"status"}).out, HasSubstr("1 problem: 1 unsolved."));
  EXPECT_EQ(Query({"library", "--json"}).out, "[]\n");
  EXPECT_EQ(Query({"show", "double"}).status, 0);
  EXPECT_FALSE(std::filesystem::exists(bank.PathOf(".levin")));
}

TEST_F(QueryCommand, ListsTheBestProgramsInOrder) {
  bank.Write("vague.yaml", "examples: [{input: [1, 2], output: 2}, {input: [5, 6, 7], output: 7}]");
  Learn();
  const boost::json::value detail = Query({"show", "vague", "--top", "2", "--json"}).Json();
  const boost::json::array& programs = detail.at("programs").as_array();
  ASSERT_EQ(programs.size(), 2);
  EXPECT_EQ(programs[0].at("program"), detail.at("program"));
  EXPECT_LE(programs[0].at("bits").to_number<double>(), programs[1].at("bits").to_number<double>());
  EXPECT_THAT(Query({"show", "vague", "--top", "2"}).out, ContainsRegex("best +[0-9.]+ bits"));
}

TEST_F(QueryCommand, FindsAStateKeptElsewhere) {
  const TempBank state;
  bank.Write("double.yaml", kDoubleEach);
  ASSERT_EQ(Levin({"learn", bank.path(), "--state", state.path()}).status, 0);
  EXPECT_EQ(Query({"eval", "double", "[4]", "--state", state.path()}).out, "[8]\n");
  EXPECT_EQ(Query({"eval", "double", "[4]"}).status, 1);
}

TEST_F(QueryCommand, FindsFunctionsWhoseTypesUnify) {
  bank.Write("levin.yaml", R"(
define:
  - {name: second, code: (lambda (xs) (car (cdr xs)))}
  - {name: size, code: (lambda (xs) (length xs))}
  - {name: twice, code: (lambda (f x) (f (f x)))}
)");
  EXPECT_THAT(NamesOfType("[int] -> int"), UnorderedElementsAre("second", "size"));
  EXPECT_THAT(NamesOfType("str -> char"), UnorderedElementsAre("second"));
  EXPECT_THAT(NamesOfType("(int -> int) -> a -> b"), UnorderedElementsAre("twice"));
  EXPECT_THAT(NamesOfType("bool -> bool"), UnorderedElementsAre());
}

TEST_F(QueryCommand, ShowsAFunctionWithAnExampleCallThatRuns) {
  bank.Write("levin.yaml", "define:\n  - {name: twice, code: (lambda (f x) (f (f x)))}\n");
  const boost::json::value example = Query({"show", "twice", "--json"}).Json().at("example");
  EXPECT_EQ(Query({"eval", example.at("call").as_string().c_str()}).Json(), example.at("value"));
  EXPECT_THAT(Query({"show", "twice"}).out, HasSubstr("def twice("));
  EXPECT_THAT(Query({"show", "take"}).out, HasSubstr("int -> [a] -> [a]"));
  EXPECT_EQ(Query({"show", "thrice"}).status, 2);
}

TEST_F(QueryCommand, SaysWhyAProblemIsUnsolved) {
  bank.Write("levin.yaml", "primitives: [inc]\n");
  bank.Write("greet.yaml", "examples:\n  - {input: 1, output: one}\n  - {input: 2, output: two}\n");
  bank.Write("hopeless.yaml", std::string(kHopeless) + "  - {input: [7], output: [7]}\n");
  Learn("3");
  EXPECT_THAT(Query({"show", "greet"}).out, ContainsRegex("cause +no primitive returns"));
  const std::string page = Query({"show", "hopeless"}).out;
  EXPECT_THAT(page, ContainsRegex("nearest +\\(lambda \\(xs\\) xs\\)\n +fits 1 of 9 examples"));
  EXPECT_THAT(page, ContainsRegex("effort +3 sweeps, [0-9.kM]+ steps"));
}

TEST_F(QueryCommand, ListsTheSuspectExample) {
  std::string file = "examples:\n  - {input: [6, 1], output: [12, 99]}\n";
  for (int n = 10; n < 22; ++n) {
    file += "  - {input: [" + std::to_string(n) + ", " + std::to_string(n * n) + "], output: [" +
            std::to_string(n * n) + ", " + std::to_string(n) + "]}\n";
  }
  bank.Write("noisy.yaml", file);
  Learn("8");
  EXPECT_THAT(Query({"show", "noisy"}).out,
              HasSubstr("example 1: [6, 1] should give [12, 99], but gives [1, 6]\n"));
}

TEST_F(QueryCommand, LibraryKeepsOneOrigin) {
  bank.Write("levin.yaml", "define: [{name: same, code: (lambda (x) x)}]");
  bank.Write("greet.yaml", kGreet);
  Learn();
  EXPECT_EQ(Query({"library", "--origin", "defined", "--json"}).Json().as_array().size(), 1);
  EXPECT_THAT(Query({"library", "--origin", "solution"}).out,
              ::testing::AllOf(HasSubstr(" solution "), Not(HasSubstr(" defined "))));
}

TEST_F(QueryCommand, NeverWritesHiddenCharactersRaw) {
  // Terminal controls, direction marks, line separators, zero widths, tags and fillers.
  const std::vector<std::string> hidden = {"\x1b",   "\u009b", "\xe2\x80\xae",
                                           "\u200f", "\u2028", "\u200b",
                                           "\ufeff", "\u3164", "\U000e0041"};
  const std::string text = absl::StrJoin(hidden, "");
  const std::string id = "a" + text;
  boost::json::array examples;
  for (const std::string word : {"one", "Two", "th ree", "4"}) {
    examples.push_back({{"input", word}, {"output", word + text}});
  }
  bank.Write(id + ".json", JsonText({{"description", text}, {"examples", examples}}));
  Learn();
  EXPECT_EQ(Query({"eval", id, "\"x\""}).Json(), boost::json::value("x" + text));
  for (const std::vector<std::string>& words :
       std::vector<std::vector<std::string>>{{"status"},
                                             {"library"},
                                             {"show", id},
                                             {"show", id, "--json"},
                                             {"show", text},
                                             {"eval", id, "\"x\""},
                                             {"export", "--to=yaml"},
                                             {"export", "--to=python"},
                                             {"export", "--to=prolog"},
                                             {"export", "--to=dot"}}) {
    const Exit exit = Query(words);
    EXPECT_THAT(exit.out + exit.err, ::testing::ContainsRegex("202[eE]")) << words.back();
    for (const std::string& raw : hidden) EXPECT_THAT(exit.out + exit.err, Not(HasSubstr(raw)));
  }
}

}  // namespace
}  // namespace levin::test
