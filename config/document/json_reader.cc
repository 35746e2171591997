#include <algorithm>
#include <boost/json/value.hpp>
#include <span>
#include <string>
#include <utility>

#include "config/document/parse.h"
#include "config/io/json_text.h"
#include "config/io/json_tokens.h"
#include "config/io/json_value.h"
#include "config/io/text.h"

namespace levin {
namespace {

// Boost.JSON 1.81 has an option for comments, but with it a stray slash makes it read out of
// bounds.
std::string BlankComments(std::string_view commented) {
  std::string text(commented);
  if (text.find('/') == std::string::npos) return text;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') quoted = !quoted;
    if (quoted && text[i] == '\\') ++i;
    if (quoted || text[i] != '/' || (text[i + 1] != '/' && text[i + 1] != '*')) continue;
    const std::string_view closer = text[i + 1] == '/' ? "\n" : "*/";
    const size_t end = text.find(closer, i + 2);
    if (end == std::string::npos) throw LineError(LineAt(text, i), "unclosed comment");
    std::ranges::replace_if(
        std::span(text).subspan(i, end + closer.size() - i), [](char c) { return c != '\n'; }, ' ');
  }
  return text;
}

// A number in JSON is never a code, so -0 and 1e3 get the spelling that a file needs.
std::string SpellLiteral(const boost::json::value& json) {
  std::string text = JsonText(json);
  if (text == "-0") return "0";
  const size_t end = std::min(text.find_first_of(".eE"), text.size());
  const bool is_decimal = json.is_double() || (DigitsOf(json) && end < text.size());
  return is_decimal && text[end] != '.' ? text.insert(end, ".0") : text;
}

void AddJson(const boost::json::value& json, NodeBuilder& builder) {
  if (const auto* array = json.if_array()) {
    builder.Open(Node::Kind::kSequence, 0);
    for (const auto& item : *array) AddJson(item, builder);
    builder.Close();
  } else if (const auto* object = json.if_object()) {
    builder.Open(Node::Kind::kMapping, 0);
    for (const auto& member : *object) {
      builder.AddScalar(Node::Kind::kQuoted, member.key(), 0);
      AddJson(member.value(), builder);
    }
    builder.Close();
  } else if (IsText(json)) {
    builder.AddScalar(Node::Kind::kQuoted, json.get_string(), 0);
  } else {
    builder.AddScalar(Node::Kind::kLiteral, SpellLiteral(json), 0);
  }
}

}  // namespace

Node ParseJson(std::string_view commented) {
  using Kind = JsonToken::Kind;
  boost::json::parse_options options;
  options.max_depth = kMaxNesting + 1;
  options.allow_trailing_commas = true;
  NodeBuilder builder;
  ReadJsonTokens(BlankComments(commented), options, [&](const JsonToken& token) {
    if (token.kind == Kind::kArray || token.kind == Kind::kObject) {
      builder.Open(token.kind == Kind::kArray ? Node::Kind::kSequence : Node::Kind::kMapping,
                   token.line);
    } else if (token.kind == Kind::kArrayEnd || token.kind == Kind::kObjectEnd) {
      builder.Close();
    } else {
      builder.AddScalar(token.kind == Kind::kLiteral ? Node::Kind::kLiteral : Node::Kind::kQuoted,
                        token.text, token.line);
    }
  });
  return std::move(builder.last());
}

Node ToNode(const boost::json::value& json) {
  NodeBuilder builder;
  AddJson(json, builder);
  return std::move(builder.last());
}

}  // namespace levin
