#include "config/io/json_value.h"

#include <array>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "boost/json/value_stack.hpp"
#include "config/io/json_tokens.h"
#include "fmt/core.h"
#include "interpreter/errors.h"

namespace levin {
namespace {

// Neither UTF-8 nor a C string, such as an error's message, can start so.
constexpr std::string_view kNumeralMark("\0\xff", 2);

void PushLiteral(std::string_view text, boost::json::value_stack& stack) {
  int64_t number = 0;
  if (text == "null") {
    stack.push_null();
  } else if (text == "true" || text == "false") {
    stack.push_bool(text == "true");
  } else if (text != "-0" && absl::SimpleAtoi({text.data(), text.size()}, &number)) {
    stack.push_int64(number);
  } else {
    stack.push_chars(kNumeralMark);
    stack.push_string(text);
  }
}

}  // namespace

boost::json::value ParseJsonText(std::string_view text, size_t max_depth,
                                 boost::json::storage_ptr storage) {
  using Kind = JsonToken::Kind;
  alignas(boost::json::value) std::array<unsigned char, 1024> scratch;
  boost::json::value_stack stack({}, scratch.data(), scratch.size());
  stack.reset(std::move(storage));
  boost::json::parse_options options;
  options.max_depth = max_depth;
  ReadJsonTokens(text, options, [&](const JsonToken& token) {
    if (token.kind == Kind::kArrayEnd) stack.push_array(token.size);
    if (token.kind == Kind::kObjectEnd) stack.push_object(token.size);
    if (token.kind == Kind::kKey) stack.push_key(token.text);
    if (token.kind == Kind::kText) stack.push_string(token.text);
    if (token.kind == Kind::kLiteral) PushLiteral(token.text, stack);
  });
  return stack.release();
}

std::optional<std::string_view> DigitsOf(const boost::json::value& json) {
  if (!json.is_string() || !json.get_string().starts_with(kNumeralMark)) return std::nullopt;
  return std::string_view(json.get_string()).substr(kNumeralMark.size());
}

bool IsText(const boost::json::value& json) { return json.is_string() && !DigitsOf(json); }

const boost::json::value* OptionalMember(const boost::json::value& json, std::string_view key) {
  return json.is_object() ? json.get_object().if_contains(key) : nullptr;
}

const boost::json::value& RequiredMember(const boost::json::value& json, std::string_view key) {
  const boost::json::value* member = OptionalMember(json, key);
  if (member == nullptr) throw InputError(fmt::format("`{}` is missing", key));
  return *member;
}

const boost::json::array& ArrayMember(const boost::json::value& json, std::string_view key) {
  const boost::json::array* array = RequiredMember(json, key).if_array();
  if (array == nullptr) throw InputError(fmt::format("`{}` is not a list", key));
  return *array;
}

std::string_view TextMember(const boost::json::value& json, std::string_view key) {
  const boost::json::value& member = RequiredMember(json, key);
  if (!IsText(member)) throw InputError(fmt::format("`{}` is not text", key));
  return member.get_string();
}

}  // namespace levin
