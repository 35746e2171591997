#include "config/io/json_text.h"

#include <cmath>
#include <utility>

#include "boost/json/parse.hpp"
#include "boost/json/visit.hpp"
#include "fmt/format.h"
#include "interpreter/errors.h"
#include "interpreter/escape.h"

namespace levin {
namespace {

// JSON has only UTF-16's escapes.
std::string SpellAsJson(char32_t c) {
  if (c <= 0xffff) return SpellInHex(c);
  return SpellInHex(0xd800 + ((c - 0x10000) >> 10)) + SpellInHex(0xdc00 + (c & 0x3ff));
}

struct JsonWriter {
  void operator()(std::nullptr_t) { text += "null"; }
  void operator()(bool truth) { text += truth ? "true" : "false"; }
  void operator()(std::integral auto number) { text += fmt::to_string(number); }
  void operator()(double number) {
    text += std::isfinite(number) ? fmt::to_string(number) : "null";
  }
  void operator()(const boost::json::string& string) { text += QuoteJson(string); }

  void operator()(const boost::json::array& array) {
    text += '[';
    for (const char* separator = ""; const boost::json::value& item : array) {
      text += std::exchange(separator, ", ");
      boost::json::visit(*this, item);
    }
    text += ']';
  }

  void operator()(const boost::json::object& object) {
    text += '{';
    for (const char* separator = ""; const auto& field : object) {
      text += std::exchange(separator, ", ");
      text += QuoteJson(field.key()) + ": ";
      boost::json::visit(*this, field.value());
    }
    text += '}';
  }

  std::string text;
};

}  // namespace

boost::json::value ParseJsonText(std::string_view text, boost::json::storage_ptr storage) {
  boost::json::parse_options options;
  options.max_depth = kMaxJsonNesting;
  boost::json::error_code error;
  boost::json::value json = boost::json::parse(text, error, std::move(storage), options);
  if (error) throw InputError(fmt::format("not JSON ({})", error.message()));
  return json;
}

std::string QuoteJson(std::string_view text) { return Quote(text, '"', SpellAsJson); }

std::string JsonText(const boost::json::value& json) {
  JsonWriter writer;
  boost::json::visit(writer, json);
  return std::move(writer.text);
}

}  // namespace levin
