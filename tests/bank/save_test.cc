#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <filesystem>

#include "bank/problem.h"
#include "tests/config/error_of.h"
#include "tests/tools/harness/temp_bank.h"

namespace levin {
namespace {

using ::testing::HasSubstr;

constexpr const char* kSubmitted = R"({"examples": [{"input": 1, "output": 2}]})";

std::string SaveError(const test::TempBank& bank, std::string_view id,
                      const char* json = kSubmitted, bool replace = false) {
  return test::ErrorOf([&] {
    SaveProblem(bank.path(), id, boost::json::parse(json), Scope(), {.replace = replace});
  });
}

TEST(SaveProblem, WritesAFileThatReadsBack) {
  const test::TempBank bank;
  const Problem saved = SaveProblem(bank.path(), "new/né", boost::json::parse(R"({
      "description": "a\"\nexamples: []", "tests": [],
      "Examples": [{"inputs": ["007", [true]], "output": -1}]})"),
                                    Scope());
  EXPECT_EQ(bank.Read("new/né.yaml"), R"(description: "a\"\nexamples: []"
tests: []
examples:
  - {inputs: ["007", [true]], output: -1}
)");
  EXPECT_EQ(FindProblem(bank.path(), "new/né", ParseSettings("")).value().revision, saved.revision);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(bank.PathOf("new")), {}), 1);
}

TEST(SaveProblem, KeepsEveryCharacterOrRefusesIt) {
  const test::TempBank bank;
  const std::string text = "\x01 \x7f \u0085 \u009b \u00a0 \u2028 \ufeff é😀";
  const boost::json::value json = {{"examples", {{{"input", text}, {"output", 1}}}}};
  const Problem saved = SaveProblem(bank.path(), "p", json, Scope());
  EXPECT_EQ(ToUtf8(saved.task.value().examples[0].inputs[0].value()), text);
  EXPECT_THAT(SaveError(bank, "q", R"({"examples": [{"input": "\uffff", "output": 2}]})"),
              HasSubstr("U+FFFF is not a character"));
}

TEST(SaveProblem, ReplacesOnlyWhenAsked) {
  const test::TempBank bank({{"p.Json", "old"}});
  EXPECT_EQ(SaveError(bank, "p"), "the id `p` is taken");
  EXPECT_THAT(SaveError(bank, "p", "{}", true), HasSubstr("there are no examples"));
  EXPECT_EQ(bank.Read("p.Json"), "old");
  EXPECT_EQ(SaveError(bank, "p", kSubmitted, true), "no error");
  EXPECT_EQ(FindProblem(bank.path(), "p", ParseSettings("")).value().error, "");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(bank.path()), {}), 1);
  EXPECT_EQ(SaveError(bank, "fresh", kSubmitted, true), "no error");
}

TEST(SaveProblem, KeepsTheModeOfTheFileThatItReplaces) {
  using std::filesystem::perms;
  const test::TempBank bank({{"p.json", "old"}, {"q.yaml", "old"}});
  const perms mode = perms::owner_read | perms::owner_write | perms::group_read;
  std::filesystem::permissions(bank.PathOf("p.json"), mode);
  std::filesystem::permissions(bank.PathOf("q.yaml"), mode);
  for (const std::string id : {"p", "q"}) {
    EXPECT_EQ(SaveError(bank, id, kSubmitted, true), "no error");
    EXPECT_EQ(std::filesystem::status(bank.PathOf(id + ".yaml")).permissions(), mode);
  }
}

TEST(SaveProblem, KeepsInsideTheBank) {
  const test::TempBank outside;
  const test::TempBank bank;
  std::filesystem::create_directory_symlink(outside.path(), bank.PathOf("link"));
  for (const std::string& id : std::vector<std::string>{"",
                                                        "../p",
                                                        "a/../../p",
                                                        outside.PathOf("p"),
                                                        ".levin/p",
                                                        "a//b",
                                                        "a/",
                                                        "LEVIN",
                                                        "link/p",
                                                        "link/a/p",
                                                        {'a', '\0'}}) {
    EXPECT_THAT(SaveError(bank, id), HasSubstr("cannot be an id")) << id;
  }
  EXPECT_TRUE(std::filesystem::is_empty(outside.path()));
}

TEST(SaveProblem, ANumberInJsonIsNotText) {
  const test::TempBank bank;
  EXPECT_EQ(
      SaveError(bank, "p", R"({"type": "str -> int", "examples": [{"input": 1, "output": 2}]})"),
      "p.yaml: example 1: expected str, but found `1`; put text in quotes");
}

TEST(SaveProblem, SaysWhyItCannotWrite) {
  const test::TempBank bank({{"file", ""}});
  EXPECT_EQ(SaveError(bank, "file/p"), "cannot write `file/p` to the bank: Not a directory");
}

}  // namespace
}  // namespace levin
