// Numbers and tables as people read them on a terminal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace levin {

// "812", "4.1k", "35M".
std::string FormatCount(double count);

// "4 ms", "2.5 s", "3 min 20 s", "8 h 05 min".
std::string FormatSeconds(double seconds);

// "1 problem", "2 problems".
std::string Plural(size_t count, std::string_view noun);

// Escapes what would not show, and broken UTF-8, so that users' text cannot drive the terminal.
std::string Printable(std::string_view bytes);

// Lines of Printable cells, padded so that the columns line up.
std::string FormatTable(std::vector<std::vector<std::string>> rows);

}  // namespace levin
