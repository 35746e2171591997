#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "boost/json/value.hpp"

namespace levin {

inline constexpr size_t kMaxJsonNesting = 100;

// Throws InputError, with a message that starts "not JSON".
boost::json::value ParseJsonText(std::string_view text, boost::json::storage_ptr storage = {});

// UTF-8 text as a JSON string.
std::string QuoteJson(std::string_view text);

// `json` on one line. Unlike boost::json::serialize, it writes 84.5 and not 8.45E1, and
// escapes all that would not show.
std::string JsonText(const boost::json::value& json);

}  // namespace levin
