#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "boost/json/parse_options.hpp"

namespace levin {

struct JsonToken {
  enum class Kind : uint8_t { kArray, kArrayEnd, kObject, kObjectEnd, kKey, kText, kLiteral };

  Kind kind;
  int line;
  // Of a key or a text; or a number, a boolean or null as it is spelt.
  std::string_view text;
  // Of the array or object that ends.
  size_t size;
};

// Hands `take` each token of one JSON value. Throws LineError.
void ReadJsonTokens(std::string_view text, const boost::json::parse_options& options,
                    absl::FunctionRef<void(const JsonToken&)> take);

}  // namespace levin
