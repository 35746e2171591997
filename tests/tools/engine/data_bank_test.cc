// Records and declared types, from a bank's files through the store to queries.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/tools/harness/daemon.h"
#include "tests/tools/harness/process.h"

namespace levin::test {
namespace {

using ::testing::HasSubstr;

class DataBank : public ::testing::Test {
 protected:
  std::string Learn() const {
    const Exit learnt = Levin({"learn", bank.path(), "--sweeps", "7", "--json"});
    EXPECT_EQ(learnt.status, 0) << learnt.err;
    std::string programs;
    for (const char* id : {"flip", "peel", "owed"})
      programs += ProblemIn(learnt.Json(), id).at("program").as_string();
    return programs;
  }
  Exit Eval(const std::string& id, const std::string& argument) const {
    return Levin({"eval", "--bank", bank.path(), id, argument});
  }

  // Two problems have a `tree` each.
  TempBank bank{{"levin.yaml", "types: {tree: {leaf: [], node: [tree, int, tree]}}"},
                {"flip.yaml", R"(
type: tree -> tree
examples:
  - {input: leaf, output: leaf}
  - {input: {node: [{node: [leaf, 1, leaf]}, 2, leaf]}, output: {node: [leaf, 2, {node: [leaf, 1, leaf]}]}}
  - input: {node: [leaf, 3, {node: [{node: [leaf, 4, leaf]}, 5, leaf]}]}
    output: {node: [{node: [leaf, 5, {node: [leaf, 4, leaf]}]}, 3, leaf]})"},
                {"peel.yaml", R"(
types: {tree: {core: [str], ring: [tree]}}
type: tree -> str
examples:
  - {input: {core: [pith]}, output: pith}
  - {input: {ring: [{core: [heart]}]}, output: heart}
  - {input: {ring: [{ring: [{core: [seed]}]}]}, output: seed})"},
                {"owed.yaml", R"(
examples:
  - {input: {who: Ada, due: 12.50, paid: 0.10}, output: {owed: 12.4}}
  - {input: {who: Bo, due: 7, paid: null}, output: {owed: 7}}
  - {input: {who: Cy, due: 99.99, paid: 50}, output: {owed: 49.99}})"}};
};

TEST_F(DataBank, KeepsItsProgramsAcrossRuns) {
  const std::string programs = Learn();
  EXPECT_EQ(Learn(), programs);
  EXPECT_EQ(Eval("flip", R"({"node": ["leaf", 8, {"node": ["leaf", 9, "leaf"]}]})").out,
            R"({"node": [{"node": ["leaf", 9, "leaf"]}, 8, "leaf"]})"
            "\n");
  EXPECT_EQ(Eval("peel", R"({"ring": [{"core": ["x"]}]})").out, "\"x\"\n");
  EXPECT_EQ(Eval("owed", R"({"who": null, "due": 0.3, "paid": 0.1})").out, "{\"owed\": 0.2}\n");
  EXPECT_THAT(Eval("owed", R"({"who": "Di", "due": 1, "piad": 1})").err,
              HasSubstr("did you mean `paid`?"));

  const Exit yaml = Levin({"export", "--bank", bank.path(), "--to", "yaml"});
  const TempBank other{{"levin.yaml", yaml.out}};
  EXPECT_EQ(Levin({"eval", "--bank", other.path(), "peel", R"({"core": ["y"]})"}).out, "\"y\"\n");
  EXPECT_EQ(Levin({"report", "--bank", bank.path(), "-o", other.PathOf("report.html")}).status, 0);
}

TEST_F(DataBank, AnswersOverTheSocketInItsOwnTypes) {
  Learn();
  const Daemon daemon(bank, {"--sweeps", "1"});
  const auto eval = [&](const std::string& params) {
    return Levin({"call", "--bank", bank.path(), "eval", params}).out;
  };
  EXPECT_EQ(eval(R"(["flip", [{"node": ["leaf", 8, {"node": ["leaf", 9, "leaf"]}]}]])"),
            R"({"value": {"node": [{"node": ["leaf", 9, "leaf"]}, 8, "leaf"]}})"
            "\n");
  const std::string bill = R"({"who": "Di", "due": 12345678901.12345678, "paid": null})";
  EXPECT_EQ(eval(R"(["owed", [)" + bill + "]]"), R"({"value": {"owed": 12345678901.12345678}})"
                                                 "\n");
  EXPECT_EQ(Eval("owed", bill).out, R"({"owed": 12345678901.12345678})"
                                    "\n");
}

TEST_F(DataBank, EachPrintedProgramRunsOnItsOwnInputs) {
  Learn();
  const boost::json::value status = Levin({"status", "--bank", bank.path(), "--json"}).Json();
  for (const auto& [id, argument] :
       {std::pair("flip", R"({"node": [{"node": ["leaf", 1, "leaf"]}, 8, "leaf"]})"),
        {"peel", R"({"ring": [{"core": ["x"]}]})"},
        {"owed", R"({"who": "Di", "due": 3})"}}) {
    const Exit printed =
        Eval(std::string(ProblemIn(status, id).at("program").as_string()), argument);
    EXPECT_EQ(printed.err, "");
    EXPECT_EQ(printed.out, Eval(id, argument).out);
  }
  // The order of records goes by all their fields.
  EXPECT_EQ(
      Eval("(lambda (rs) (get b (maximum rs)))", R"([{"a": 1, "b": 9}, {"a": 2, "b": 5}])").out,
      "5\n");
}

}  // namespace
}  // namespace levin::test
