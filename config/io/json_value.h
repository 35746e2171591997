// JSON as Boost's values, but with exact numbers.
//
// A double would round a decimal, and forget that 2.0 is one. So each number that is no plain
// 64-bit integer is kept as a numeral: a string of its digits, behind a mark that no text can have.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "boost/json/value.hpp"

namespace levin {

inline constexpr size_t kMaxJsonNesting = 100;

// Throws LineError, with a message that starts "not valid JSON".
boost::json::value ParseJsonText(std::string_view text, size_t max_depth = kMaxJsonNesting,
                                 boost::json::storage_ptr storage = {});

// Nothing unless it is a numeral.
std::optional<std::string_view> DigitsOf(const boost::json::value& json);
// Whether it is a string, and no numeral.
bool IsText(const boost::json::value& json);

// Null if `json` is not an object with that key.
const boost::json::value* OptionalMember(const boost::json::value& json, std::string_view key);
// These throw InputError if the member is missing or of another kind.
const boost::json::value& RequiredMember(const boost::json::value& json, std::string_view key);
const boost::json::array& ArrayMember(const boost::json::value& json, std::string_view key);
std::string_view TextMember(const boost::json::value& json, std::string_view key);

}  // namespace levin
