#include <gmock/gmock.h>

#include <string>

#include "config/document/parse.h"
#include "interpreter/hash.h"
#include "tests/config/error_of.h"

namespace levin {
namespace {

using ::testing::HasSubstr;

std::string DocumentError(const std::string& text, const char* file = "f.yaml") {
  return test::ErrorOf([&] { ParseDocument(text, file); });
}

TEST(Document, KeepsScalarsAsTyped) {
  const Node list = ParseDocument("[007, 1.50, Null, ~, '7', !!str 8]", "f.yaml");
  std::string seen;
  for (const Node& item : list.items) seen += Describe(item);
  EXPECT_EQ(seen, R"(`007``1.50``Null``~``"7"``"8"`)");
}

TEST(Document, AQuestionMarkIsText) {
  const Node list = ParseDocument("[null?, ?, '?', (f ? x)]", "f.yaml");
  std::string seen;
  for (const Node& item : list.items) seen += item.text + ';';
  EXPECT_EQ(seen, "null?;?;?;(f ? x);");
}

TEST(Document, KnowsTheLinesOfJson) {
  const Node list = ParseDocument("[1, // one\n\n\t\"\\ud83d\\ude00\",\n 1.50,]", "f.JSON");
  ASSERT_EQ(list.items.size(), 3);
  EXPECT_EQ(list.items[1], (Node{Node::Kind::kQuoted, 3, "😀", {}}));
  EXPECT_EQ(list.items[2], (Node{Node::Kind::kLiteral, 4, "1.50", {}}));
}

TEST(Document, JsonMayHaveComments) {
  const Node list = ParseDocument("/* \"\n*/ [\"\\\"//\", /*/ 1, */ 2] // end", "f.json");
  ASSERT_EQ(list.items.size(), 2);
  EXPECT_EQ(list.items[0], (Node{Node::Kind::kQuoted, 2, "\"//", {}}));
  EXPECT_EQ(DocumentError("/name", "f.json"), "f:1: not valid JSON: syntax error at `/name`");
  EXPECT_EQ(DocumentError("[]\n/* a", "f.json"), "f:2: unclosed comment");
}

TEST(Document, ExpandsAliases) {
  const Node list = ParseDocument("[&a [1, 2], *a]", "f.yaml");
  EXPECT_EQ(list.items.at(1), list.items.at(0));
  EXPECT_EQ(DocumentError("&a [*a]"), "f:1: a value cannot contain itself");
}

TEST(Document, NamesTheLineOfASlip) {
  EXPECT_EQ(DocumentError("a: 1\nb: \"x\nc: 2\n"), "f:2: unclosed quote: a \" is missing");
  EXPECT_EQ(DocumentError("a: it's\nb: 'x\nc: 2\n"), "f:2: unclosed quote: a ' is missing");
  EXPECT_EQ(DocumentError("a: \"x\nb: \"y\"\nc: 2\n"), "f:1: unclosed quote: a \" is missing");
  EXPECT_EQ(DocumentError("a:\n- {b: [1}\n- 2\n"), "f:2: unclosed bracket: a ] is missing");
  EXPECT_EQ(DocumentError("a:\n\t- 1\n"), "f:2: YAML is indented with spaces, not tabs");
  EXPECT_EQ(DocumentError("a: 1\ntype: [int] -> int\n"), "f:2: put the type in quotes");
  EXPECT_EQ(DocumentError("a: 1\nb: caf\xe9\n"),
            "f:2: this is not UTF-8 text; save the file as UTF-8");
  EXPECT_THAT(DocumentError("a: \"C:\\dir\"\n"), HasSubstr("write a backslash as"));
  EXPECT_THAT(DocumentError("a: 1\nb:\u00a02\n"), HasSubstr("f:2: there is a no-break space"));
  EXPECT_THAT(DocumentError("```yaml\na: 1\n```\n"), HasSubstr("f:1: this is a Markdown fence"));
  EXPECT_THAT(DocumentError("a: 5\" nail\nb: [+, *]\n"), HasSubstr("starts with a symbol"));
  EXPECT_THAT(DocumentError("a: x\x04y\n"), HasSubstr("f:1: there is a control character"));
  EXPECT_THAT(DocumentError("a: !wow x\n"), HasSubstr("f:1: unknown tag `!wow`"));
  EXPECT_THAT(DocumentError("{\"a\":\n [1 2]}", "f.json"), HasSubstr("f:2: not valid JSON"));
  EXPECT_THAT(DocumentError("{\"a\": \"x\n}", "f.json"), HasSubstr("f:1: not valid JSON: a quote"));
}

TEST(Document, RefusesWhatFollowsTheDocument) {
  EXPECT_EQ(DocumentError("---\na: 1\n---\n"), "no error");
  EXPECT_THAT(DocumentError("a: 1\n---\nb: 2\n"), HasSubstr("f:3: there is more after the end"));
  EXPECT_THAT(DocumentError("{\"a\": 1},\n"), HasSubstr("f:1: there is more after the end"));
  EXPECT_THAT(DocumentError(","), HasSubstr("f:1: there is more after the end"));
  EXPECT_EQ(DocumentError("{}\n{}", "f.json"), "f:2: unexpected `{}` after the end of the JSON");
}

TEST(Document, RefusesInputPastTheLimits) {
  const std::string deep = std::string(65, '[') + std::string(65, ']');
  for (const std::string& error :
       {DocumentError(deep), DocumentError("a: " + deep), DocumentError(deep, "f.json")}) {
    EXPECT_EQ(error, "f:1: the nesting is deeper than the limit of 64");
  }
  EXPECT_THAT(DocumentError(std::string(1'000'000, '[')), HasSubstr("limit of 256 KB"));
  std::string laughs = "a: &a " + std::string(6400, 'x') + "\n";
  for (char name = 'b'; name < 'z'; ++name) {
    const std::string alias = {'*', static_cast<char>(name - 1)};
    laughs.append({name, ':', ' ', '&', name, ' ', '['}).append(alias).append(", ");
    laughs.append(alias).append("]\n");
  }
  EXPECT_THAT(DocumentError(laughs), HasSubstr("limit of 30000 values"));
}

TEST(Document, TheSimpleReaderAgreesWithYamlCpp) {
  const std::string sample =
      "# note\nname: a b # c\ntype: \"[int] -> \\\"\"\nsketch: (f ? x)\nexamples:\n"
      "  - {inputs: [-1, [], null], output: é}\n  - input:\n    - - 2\n    output: x\ntests:\n- "
      "1\n";
  ASSERT_TRUE(ParseSimpleYaml(sample));
  constexpr std::string_view kMarks = " \n\n\t-:,#[]{}\"'\\?&*!|>%~a1";
  Random random(1);
  int accepted = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    std::string text = sample;
    for (size_t edits = 1 + random.Below(2); edits > 0; --edits) {
      text.replace(random.Below(text.size() - 1), random.Below(2), random.Below(2),
                   kMarks[random.Below(kMarks.size())]);
    }
    const std::optional<Node> simple = IsUtf8(text) ? ParseSimpleYaml(text) : std::nullopt;
    if (!simple) continue;
    ++accepted;
    ASSERT_TRUE(*simple == ParseYaml(text)) << text;
  }
  EXPECT_GT(accepted, 1000);
}

}  // namespace
}  // namespace levin
