// A decimal is held as the integer that counts its smallest units, so it is exact, and orders and
// hashes as an integer does.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace levin {

inline constexpr int kDecimalPlaces = 8;

// The units in the last of `places` places after the point. Requires 0 to kDecimalPlaces.
constexpr int64_t DecimalStep(int64_t places) {
  return places >= kDecimalPlaces ? 1 : 10 * DecimalStep(places + 1);
}
inline constexpr int64_t kDecimalOne = DecimalStep(0);

// Reads digits with an optional minus sign and fraction, as in -12.50, times 10 to the `exponent`.
// Nothing if the text is anything else, or the number cannot be held exactly.
std::optional<int64_t> ParseDecimal(std::string_view text, int exponent = 0);

// How many places the number needs.
int PlacesOf(int64_t units);

// Requires places from PlacesOf(units) to kDecimalPlaces.
std::string FormatDecimal(int64_t units, int places);

}  // namespace levin
