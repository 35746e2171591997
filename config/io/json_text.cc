#include "config/io/json_text.h"

#include <cmath>
#include <utility>

#include "config/io/json_value.h"
#include "fmt/format.h"
#include "interpreter/escape.h"

namespace levin {
namespace {

// JSON has only UTF-16's escapes.
std::string SpellAsJson(char32_t c) {
  if (c <= 0xffff) return SpellInHex(c);
  return SpellInHex(0xd800 + ((c - 0x10000) >> 10)) + SpellInHex(0xdc00 + (c & 0x3ff));
}

std::string SpellJsonLiteral(const boost::json::value& json) {
  if (json.is_bool()) return fmt::to_string(json.get_bool());
  if (json.is_int64()) return fmt::to_string(json.get_int64());
  if (json.is_uint64()) return fmt::to_string(json.get_uint64());
  if (json.is_double() && std::isfinite(json.get_double()))
    return fmt::to_string(json.get_double());
  return std::string(DigitsOf(json).value_or("null"));
}

}  // namespace

void JsonWriter::Open(char bracket) {
  Literal({&bracket, 1});
  needs_comma_ = false;
}

void JsonWriter::Close(char bracket) {
  text_ += bracket;
  needs_comma_ = true;
}

void JsonWriter::Key(std::string_view key) {
  Text(key);
  text_ += ": ";
  needs_comma_ = false;
}

void JsonWriter::Text(std::string_view text) { Literal(Quote(text, '"', SpellAsJson)); }

void JsonWriter::Literal(std::string_view spelling) {
  if (std::exchange(needs_comma_, true)) text_ += ", ";
  text_ += spelling;
}

void JsonWriter::Write(const boost::json::value& json) {
  if (const boost::json::array* items = json.if_array()) {
    Open('[');
    for (const boost::json::value& item : *items) Write(item);
    Close(']');
  } else if (const boost::json::object* members = json.if_object()) {
    Open('{');
    for (const auto& member : *members) {
      Key(member.key());
      Write(member.value());
    }
    Close('}');
  } else if (IsText(json)) {
    Text(json.get_string());
  } else {
    Literal(SpellJsonLiteral(json));
  }
}

std::string JsonText(const boost::json::value& json) {
  std::string text;
  JsonWriter(text).Write(json);
  return text;
}

}  // namespace levin
