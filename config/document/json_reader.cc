#include <fmt/format.h>

#include <algorithm>
#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/value.hpp>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string>
#include <utility>

#include "config/document/parse.h"
#include "config/io/text.h"

namespace levin {
namespace {

// The handler of Boost.JSON's event parser, which sets these names.
// NOLINTBEGIN(readability-identifier-naming,readability-named-parameter)
// NOLINTBEGIN(readability-convert-member-functions-to-static)
class JsonEvents {
 public:
  using Error = boost::json::error_code;
  using Text = boost::json::string_view;

  static constexpr size_t max_array_size = SIZE_MAX;
  static constexpr size_t max_object_size = SIZE_MAX;
  static constexpr size_t max_string_size = SIZE_MAX;
  static constexpr size_t max_key_size = SIZE_MAX;

  JsonEvents(NodeBuilder& builder, const int& line) : builder_(builder), line_(line) {}

  bool on_document_begin(Error&) { return true; }
  bool on_document_end(Error&) { return true; }
  bool on_comment_part(Text, Error&) { return true; }
  bool on_comment(Text, Error&) { return true; }
  bool on_array_begin(Error&) { return Open(Node::Kind::kSequence); }
  bool on_array_end(size_t, Error&) { return Close(); }
  bool on_object_begin(Error&) { return Open(Node::Kind::kMapping); }
  bool on_object_end(size_t, Error&) { return Close(); }
  bool on_key_part(Text text, size_t, Error&) { return Append(text); }
  bool on_key(Text text, size_t, Error&) { return Finish(Node::Kind::kQuoted, text); }
  bool on_string_part(Text text, size_t, Error&) { return Append(text); }
  bool on_string(Text text, size_t, Error&) { return Finish(Node::Kind::kQuoted, text); }
  bool on_number_part(Text text, Error&) { return Append(text); }
  bool on_int64(int64_t, Text text, Error&) { return Literal(text); }
  bool on_uint64(uint64_t, Text text, Error&) { return Literal(text); }
  bool on_double(double, Text text, Error&) { return Literal(text); }
  bool on_bool(bool truth, Error&) { return Literal(truth ? "true" : "false"); }
  bool on_null(Error&) { return Literal("null"); }

 private:
  bool Open(Node::Kind kind) {
    builder_.Open(kind, line_);
    return true;
  }
  bool Close() {
    builder_.Close();
    return true;
  }
  bool Append(Text text) {
    scalar_ += text;
    return true;
  }
  bool Literal(Text text) { return Finish(Node::Kind::kLiteral, text); }
  bool Finish(Node::Kind kind, Text text) {
    Append(text);
    builder_.AddScalar(kind, scalar_, line_);
    scalar_.clear();
    return true;
  }

  NodeBuilder& builder_;
  const int& line_;
  std::string scalar_;
};
// NOLINTEND(readability-convert-member-functions-to-static)
// NOLINTEND(readability-identifier-naming,readability-named-parameter)

std::string DescribeJsonFault(const boost::json::error_code& error, std::string_view rest) {
  rest = rest.substr(0, rest.find('\n'));
  if (!error) return fmt::format("unexpected {} after the end of the JSON", Excerpt(rest));
  if (rest.empty()) return "not valid JSON: a quote or bracket is not closed";
  return fmt::format("not valid JSON: {} at {}", error.message(), Excerpt(rest));
}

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

std::string SpellLiteral(const boost::json::value& json) {
  if (json.is_int64()) return fmt::to_string(json.get_int64());
  if (json.is_uint64()) return fmt::to_string(json.get_uint64());
  if (json.is_double()) {
    // Past 15 digits, the double may not be the decimal that was sent, so all of its own are shown.
    const double number = json.get_double();
    const bool is_exact = std::strtod(fmt::format("{:.15g}", number).c_str(), nullptr) == number;
    const std::string digits = is_exact ? fmt::to_string(number) : fmt::format("{:.25g}", number);
    return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
  }
  return json.is_bool() ? fmt::to_string(json.get_bool()) : "null";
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
  } else if (const auto* text = json.if_string()) {
    builder.AddScalar(Node::Kind::kQuoted, *text, 0);
  } else {
    builder.AddScalar(Node::Kind::kLiteral, SpellLiteral(json), 0);
  }
}

}  // namespace

Node ParseJson(std::string_view commented) {
  const std::string blanked = BlankComments(commented);
  std::string_view text = blanked;
  boost::json::parse_options options;
  options.max_depth = kMaxNesting + 1;
  options.allow_trailing_commas = true;
  NodeBuilder builder;
  int line = 0;
  boost::json::basic_parser<JsonEvents> parser(options, builder, line);
  // The parser has no notion of lines, so it is given one at a time.
  while (!text.empty()) {
    ++line;
    const size_t length = text.find('\n') + 1;
    boost::json::error_code error;
    const size_t used = parser.write_some(length < text.size(), text.data(), length, error);
    if (error || used < length) throw LineError(line, DescribeJsonFault(error, text.substr(used)));
    text.remove_prefix(length);
  }
  return std::move(builder.last());
}

Node ToNode(const boost::json::value& json) {
  NodeBuilder builder;
  AddJson(json, builder);
  return std::move(builder.last());
}

}  // namespace levin
