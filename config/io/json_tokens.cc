#include "config/io/json_tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/basic_parser_impl.hpp>
#include <string>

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
  using Kind = JsonToken::Kind;

  static constexpr size_t max_array_size = SIZE_MAX;
  static constexpr size_t max_object_size = SIZE_MAX;
  static constexpr size_t max_string_size = SIZE_MAX;
  static constexpr size_t max_key_size = SIZE_MAX;

  JsonEvents(absl::FunctionRef<void(const JsonToken&)> take, const int& line)
      : take_(take), line_(line) {}

  bool on_document_begin(Error&) { return true; }
  bool on_document_end(Error&) { return true; }
  bool on_comment_part(Text, Error&) { return true; }
  bool on_comment(Text, Error&) { return true; }
  bool on_array_begin(Error&) { return Finish(Kind::kArray); }
  bool on_array_end(size_t size, Error&) { return Finish(Kind::kArrayEnd, {}, size); }
  bool on_object_begin(Error&) { return Finish(Kind::kObject); }
  bool on_object_end(size_t size, Error&) { return Finish(Kind::kObjectEnd, {}, size); }
  bool on_key_part(Text text, size_t, Error&) { return Append(text); }
  bool on_key(Text text, size_t, Error&) { return Finish(Kind::kKey, text); }
  bool on_string_part(Text text, size_t, Error&) { return Append(text); }
  bool on_string(Text text, size_t, Error&) { return Finish(Kind::kText, text); }
  bool on_number_part(Text text, Error&) { return Append(text); }
  bool on_int64(int64_t, Text text, Error&) { return Literal(text); }
  bool on_uint64(uint64_t, Text text, Error&) { return Literal(text); }
  bool on_double(double, Text text, Error&) { return Literal(text); }
  bool on_bool(bool truth, Error&) { return Literal(truth ? "true" : "false"); }
  bool on_null(Error&) { return Literal("null"); }

 private:
  bool Append(Text text) {
    scalar_ += text;
    return true;
  }
  bool Literal(Text text) { return Finish(Kind::kLiteral, text); }
  bool Finish(Kind kind, Text text = {}, size_t size = 0) {
    take_({kind, line_, scalar_.empty() ? text : Text(scalar_ += text), size});
    scalar_.clear();
    return true;
  }

  absl::FunctionRef<void(const JsonToken&)> take_;
  const int& line_;
  std::string scalar_;
};
// NOLINTEND(readability-convert-member-functions-to-static)
// NOLINTEND(readability-identifier-naming,readability-named-parameter)

std::string DescribeJsonFault(const boost::json::error_code& error, std::string_view rest) {
  rest = rest.substr(0, rest.find('\n'));
  if (!error) return fmt::format("not valid JSON: {} follows its end", Excerpt(rest));
  if (rest.empty()) return "not valid JSON: a quote or bracket is not closed";
  return fmt::format("not valid JSON: {} at {}", error.message(), Excerpt(rest));
}

}  // namespace

void ReadJsonTokens(std::string_view text, const boost::json::parse_options& options,
                    absl::FunctionRef<void(const JsonToken&)> take) {
  int line = 0;
  boost::json::basic_parser<JsonEvents> parser(options, take, line);
  // The parser has no notion of lines, so it is given one at a time.
  do {
    ++line;
    const std::string_view row = text.substr(0, std::min(text.find('\n'), text.size()) + 1);
    const bool more = row.size() < text.size();
    boost::json::error_code error;
    const size_t used = parser.write_some(more, row.data(), row.size(), error);
    if (error || used < row.size()) {
      throw LineError(line, DescribeJsonFault(error, text.substr(used)));
    }
    text.remove_prefix(row.size());
  } while (!text.empty());
}

}  // namespace levin
