#include "bank/problem_editor.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>

#include "bank/problem.h"
#include "config/io/json_text.h"
#include "config/io/json_value.h"
#include "interpreter/errors.h"

namespace levin {
namespace {

boost::json::array OneExample(const std::string& text) {
  return ParseJsonText('[' + text + ']').as_array();
}

// Each layout has an @ where the example {"input": "x", "output": "y"} should go, with what joins
// it.
TEST(ProblemEditor, AddsExamplesAndChangesNothingElse) {
  const std::string added = R"({"input": "x", "output": "y"})";
  const std::vector<std::array<std::string, 4>> layouts = {
      {"p.yaml", "# Mine\nexamples: # these\n  - {input: a, output: b} # one\n", "  - @\n",
       "\n# More\ntests: []\n"},
      {"p.yaml", "examples:\n- input: a\n  output: b", "\n- @\n", ""},
      {"p.yaml",
       "\xef\xbb\xbf"
       "Examples:\r\n - {input: a, output: b}\r\n",
       " - @\r\n", "...\r\n"},
      {"p.yaml", "examples: [{input: don't, output: 'it''s ]'}", ", @", "] # ]\nname: n\n"},
      {"p.yaml", "examples: [\n  {input: a, output: b}", ",\n  @", ", # ]\n]\n"},
      {"p.json", R"({"description": "examples", "examples": [{"input": "\"]", "output": "b"})",
       ", @", "]}"},
  };
  for (const auto& [file, before, joint, after] : layouts) {
    std::string middle = joint;
    middle.replace(middle.find('@'), 1, added);
    EXPECT_EQ(WithExamples(before + after, file, OneExample(added)),
              fmt::format("{}{}{}", before, middle, after));
  }
}

TEST(ProblemEditor, AnExampleFillsATablesEmptyCellOrGetsANewRow) {
  const std::string table = "n;m;out\r\n1;a;x\r\n2;b;\r\n3;c;\r\n";
  EXPECT_EQ(WithExamples(table, "t.csv", OneExample(R"({"inputs": [2, "b"], "output": "y;z"})")),
            "n;m;out\r\n1;a;x\r\n2;b;\"y;z\"\r\n3;c;\r\n");
  EXPECT_EQ(WithExamples(table + "4;d;w", "t.csv",
                         OneExample(R"({"inputs": [5, "e;f"], "output": "=y"})")),
            table + "4;d;w\r\n5;\"e;f\";'=y\r\n");
  for (const char* example :
       {R"({"inputs": [5, "=e"], "output": "y"})", R"({"inputs": [2, "b"], "output": ""})",
        R"({"input": 2, "output": "y"})"})
    EXPECT_THROW(WithExamples(table, "t.csv", OneExample(example)), InputError) << example;
}

TEST(ProblemEditor, SetsThePriorityInAnyLayout) {
  for (const auto& [file, text] :
       {std::pair("p.yaml", "# {Mine}\n---\nexamples: [{input: 1, output: 2}]\n"),
        {"p.yaml", "examples:\n- {input: 1, output: 2}\npriority: 12 # Urgent\n"},
        {"p.json", "{\n  \"examples\": [{\"input\": 1, \"output\": 2}]\n}"},
        {"p.json", R"({"examples": [{"input": 1, "output": 2}], "priority":1})"}}) {
    const Problem edited = ParseProblem(WithPriority(text, file, -3), file, Scope());
    EXPECT_EQ(edited.priority, -3) << text << edited.error;
  }
}

}  // namespace
}  // namespace levin
