#include <gmock/gmock.h>

#include <string>

#include "config/document/parse.h"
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
  const Node list = ParseDocument("[null?, '?', (f ? x)]", "f.yaml");
  std::string seen;
  for (const Node& item : list.items) seen += item.text + ';';
  EXPECT_EQ(seen, "null?;?;(f ? x);");
  for (const char* key : {"[?x]", "[?, x]", "{a: ?}"}) {
    EXPECT_THAT(DocumentError(key), HasSubstr("in quotes")) << key;
  }
}

TEST(Document, KnowsTheLinesOfJson) {
  const Node list = ParseDocument("[1, // one\n\n\t\"\\ud83d\\ude00\",\n 1.50,]", "f.JSON");
  ASSERT_EQ(list.items.size(), 3);
  EXPECT_EQ(list.items[1], (Node{.kind = Node::Kind::kQuoted, .line = 3, .text = "😀"}));
  EXPECT_EQ(list.items[2], (Node{.kind = Node::Kind::kLiteral, .line = 4, .text = "1.50"}));
}

TEST(Document, JsonMayHaveComments) {
  const Node list = ParseDocument("/* \"\n*/ [\"\\\"//\", /*/ 1, */ 2] // end", "f.json");
  ASSERT_EQ(list.items.size(), 2);
  EXPECT_EQ(list.items[0], (Node{.kind = Node::Kind::kQuoted, .line = 2, .text = "\"//"}));
  EXPECT_EQ(DocumentError("/name", "f.json"), "f:1: not valid JSON: syntax error at `/name`");
  EXPECT_EQ(DocumentError("[]\n/* a", "f.json"), "f:2: unclosed comment");
}

TEST(Document, ExpandsAliases) {
  const Node list = ParseDocument("[&a [1, 2], *a]", "f.yaml");
  EXPECT_EQ(list.items.at(1), list.items.at(0));
  EXPECT_THAT(DocumentError("&a [*a]"), HasSubstr("f:1: `*a` names no value that ends before it"));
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
  EXPECT_THAT(DocumentError("a: 1\nb: 'x\u0085y'\n"), HasSubstr("f:2: there is a control"));
  EXPECT_THAT(DocumentError("a: x\x7f\n"), HasSubstr("write it as \\u007f"));
  EXPECT_THAT(DocumentError(R"({"a": "\ud83d\ude00"})"), HasSubstr("name the file .json"));
  EXPECT_THAT(DocumentError("a: !wow x\n"), HasSubstr("f:1: unknown tag `!wow`"));
  EXPECT_THAT(DocumentError("{\"a\":\n [1 2]}", "f.json"), HasSubstr("f:2: not valid JSON"));
  EXPECT_THAT(DocumentError("{\"a\": \"x\n}", "f.json"), HasSubstr("f:1: not valid JSON: a quote"));
}

TEST(Document, RefusesWhatFollowsTheDocument) {
  EXPECT_EQ(DocumentError("---\na: 1\n---\n"), "no error");
  EXPECT_THAT(DocumentError("a: 1\n---\nb: 2\n"), HasSubstr("f:3: there is more after the end"));
  EXPECT_THAT(DocumentError("{\"a\": 1},\n"), HasSubstr("f:1: not valid YAML"));
  EXPECT_EQ(DocumentError("{}\n{}", "f.json"), "f:2: not valid JSON: `{}` follows its end");
}

TEST(Document, RefusesInputPastTheLimits) {
  const std::string deep = std::string(65, '[') + std::string(65, ']');
  for (const std::string& error :
       {DocumentError(deep), DocumentError("a: " + deep), DocumentError(deep, "f.json")}) {
    EXPECT_EQ(error, "f:1: the nesting is deeper than the limit of 64");
  }
  EXPECT_THAT(DocumentError(std::string(1'000'000, '[')), HasSubstr("limit of 64"));
  std::string laughs = "a: &a " + std::string(6400, 'x') + "\n";
  for (char name = 'b'; name < 'z'; ++name) {
    const std::string alias = {'*', static_cast<char>(name - 1)};
    laughs.append({name, ':', ' ', '&', name, ' ', '['}).append(alias).append(", ");
    laughs.append(alias).append("]\n");
  }
  EXPECT_THAT(DocumentError(laughs), HasSubstr("limit of 30000 values"));
}

TEST(Document, RefusesTextThatACommentCutsShort) {
  EXPECT_THAT(DocumentError("a: é\nb: Invoice #4471\n"),
              HasSubstr("f:2: YAML drops `#4471` as a comment; put the text in quotes"));
  for (const char* cut : {"a: #ff0000", "- #tag", "a: 12 #4", "a: [x #y\n]", "a: C ##b"}) {
    EXPECT_THAT(DocumentError(cut), HasSubstr("as a comment")) << cut;
  }
  for (const char* remark : {"a: x # why", "a: x #", "a: x ## why", "#top\na: 'x' #1",
                             "a: 4 #cores", "a: #items\n- [x] #1", "a: C#", "a: x\n#b: y"}) {
    EXPECT_EQ(DocumentError(remark), "no error") << remark;
  }
}

TEST(Document, RefusesTextThatYamlTakesForSyntax) {
  EXPECT_THAT(DocumentError("a: 1\nb: &co ltd"), HasSubstr("f:2: YAML drops `&co` as an anchor"));
  EXPECT_THAT(DocumentError("[note: hi]"), HasSubstr("holds a colon in quotes"));
  EXPECT_THAT(DocumentError("a: 'it's'"), HasSubstr("write ' twice"));
  EXPECT_EQ(DocumentError("a: &n 1\nb: [*n, &r {c: R&D}, 9:15]"), "no error");
}

TEST(Document, AllowsTabsOnLinesWithoutValues) {
  EXPECT_EQ(ParseDocument("a: 1\n\t\n\t \n\t# why\nb: [\n\t2]\n\t", "f.yaml"),
            ParseDocument("a: 1\n\n\n\nb: [\n 2]", "f.yaml"));
}

TEST(Document, RefusesValuesThatACommaCutsInTwo) {
  EXPECT_THAT(DocumentError("a: é\nb: [800, 1,200]"), HasSubstr("f:2: `1,200` may be one number"));
  for (const char* cut : {"[1,200,000, 5]", "[$1,200.50, $3]", "[12,5, 3,25]"}) {
    EXPECT_THAT(DocumentError(cut), HasSubstr("may be one number")) << cut;
  }
  for (const char* cut : {"[(1, 30), (2, 12)]", "[(a,b)]", "[f(x, y)]"}) {
    EXPECT_THAT(DocumentError(cut), HasSubstr("between square brackets")) << cut;
  }
  EXPECT_THAT(DocumentError("{price: 1,200, n: 2}"), HasSubstr("`200` is a key with no value"));
  for (const char* list : {"[1,200,3]", "[1, 200, 3]", "[1,2, 3]", "[100,200,\n 300,400]",
                           "[[1,200], [3,450]]", "[(, x, )]", "['(1', '2)']", "[(a), (b)]"}) {
    EXPECT_EQ(DocumentError(list), "no error") << list;
  }
}

}  // namespace
}  // namespace levin
