// Writes JSON: on one line, with a space after each comma and colon, and with escapes for all that
// would not show. Unlike boost::json::serialize, it writes 84.5 and not 8.45E1.
#pragma once

#include <string>
#include <string_view>

#include "boost/json/value.hpp"

namespace levin {

// Appends one value to a string, piece by piece.
class JsonWriter {
 public:
  explicit JsonWriter(std::string& text) : text_(text) {}

  // For an array or an object, each with its bracket.
  void Open(char bracket);
  void Close(char bracket);
  void Key(std::string_view key);

  // Takes UTF-8.
  void Text(std::string_view text);
  // A number, a boolean or null, as it is spelt.
  void Literal(std::string_view spelling);
  void Write(const boost::json::value& json);

 private:
  std::string& text_;
  bool needs_comma_ = false;
};

std::string JsonText(const boost::json::value& json);

}  // namespace levin
