#include "config/document/json.h"

#include <gmock/gmock.h>

#include "config/document/data.h"
#include "config/document/parse.h"
#include "config/io/json_value.h"
#include "interpreter/random_data.h"
#include "tests/config/error_of.h"

namespace levin {
namespace {

Datum FromJson(std::string_view text, Type type) {
  return ReadDatum(ToNode(ParseJsonText(text)), type);
}

std::string JsonType(const char* json) {
  const Node node = ToNode(ParseJsonText(json));
  return ToString(InferDataType({&node}));
}

// The type of the result, or the error.
std::string CallOutcome(const char* arguments, const char* type) {
  try {
    return ToString(ReadArguments(ParseJsonText(arguments).as_array(), ParseType(type)).result);
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(Json, ValuesSurviveJsonAndYaml) {
  Random random(1);
  for (const char* name :
       {"int", "bool", "char", "[str]", "[(int, [bool], char)]", "[[int]]", "{a: decimal?}"}) {
    const Type type = ParseType(name);
    for (int trial = 0; trial < 50; ++trial) {
      const Datum datum = RandomDatum(type, random);
      const std::string text = ToJsonText(datum.value(), type);
      EXPECT_EQ(JsonText(ToJson(datum.value(), type)), text);
      EXPECT_TRUE(FromJson(text, type) == datum) << text;
      EXPECT_TRUE(ReadDatum(ParseDocument(text, "f.yaml"), type) == datum) << text;
    }
  }
}

TEST(Json, AwkwardValuesSurviveToo) {
  const Type type = ParseType("(int, int, str)");
  const std::string text =
      R"([-9223372036854775808, 9223372036854775807, "\"\\\n\t\u0000\r\u007f😀\u202e #"])";
  const Datum datum = FromJson(text, type);
  EXPECT_EQ(ToJsonText(datum.value(), type), text);
  EXPECT_TRUE(ReadDatum(ParseDocument(text, "f.yaml"), type) == datum);
}

TEST(Json, InfersTypes) {
  EXPECT_EQ(JsonType("[[], [1]]"), "[[int]]");
  EXPECT_EQ(JsonType(R"([[1, "a"], [2, "b"]])"), "[(int, str)]");
  EXPECT_EQ(JsonType("[[], true, []]"), "([a], bool, [b])");
  EXPECT_EQ(JsonType("[2.0, 1e-8, null]"), "[decimal?]");
  EXPECT_EQ(JsonType("[1E3, -0, 12345678901.12345678]"), "[decimal]");
  EXPECT_THAT(test::ErrorOf([] { JsonType("1e30"); }), testing::HasSubstr("below 92 billion"));
}

TEST(Json, ArgumentsSettleAPolymorphicType) {
  EXPECT_EQ(CallOutcome(R"(["abc"])", "[a] -> a"), "char");
  EXPECT_EQ(CallOutcome("[[], [true]]", "[a] -> [a] -> [a]"), "[bool]");
  EXPECT_EQ(CallOutcome("[[1, 2]]", "(a, b) -> b"), "int");
  EXPECT_EQ(CallOutcome("[[]]", "[a] -> [a]"), "[int]");
  EXPECT_EQ(CallOutcome("[]", "str"), "str");
}

TEST(Json, WrongArgumentsAreNamed) {
  EXPECT_EQ(CallOutcome("[1, 2]", "int -> int"),
            "a program of type int -> int takes 1 argument, not 2");
  EXPECT_EQ(CallOutcome("[1, 2]", "int -> str -> int"),
            "argument 2: expected str, but found `2`; put text in quotes");
  EXPECT_EQ(CallOutcome(R"([1, "a"])", "a -> a -> bool"),
            R"(`1` is not of the same type as `"a"`)");
  EXPECT_THAT(CallOutcome("[1]", "(a -> a) -> int"), testing::HasSubstr("is a function"));
}

}  // namespace
}  // namespace levin
