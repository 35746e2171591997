// Small changes to a problem's file, which keep its comments and its layout.
#pragma once

#include <boost/json/fwd.hpp>
#include <cstdint>
#include <string>
#include <string_view>

namespace levin {

// Each takes the contents of the valid problem `file`, and returns the new ones. It throws
// InputError if the file is laid out in a way that it cannot follow.

std::string WithExamples(std::string_view bytes, std::string_view file,
                         const boost::json::array& examples);
std::string WithPriority(std::string_view bytes, std::string_view file, int64_t priority);

}  // namespace levin
