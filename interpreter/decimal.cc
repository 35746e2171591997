#include "interpreter/decimal.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"

namespace levin {

std::optional<int64_t> ParseDecimal(std::string_view text, int exponent) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  const size_t point = std::min(text.find('.'), text.size());
  if (point == 0 || point + 1 == text.size()) return std::nullopt;
  // How many digits from the left, written or not, count whole units.
  int64_t wanted = static_cast<int64_t>(point) + kDecimalPlaces + exponent;
  int64_t units = 0;
  for (size_t i = 0; i < text.size() || wanted > 0; ++i) {
    if (i == point) continue;
    const char c = i < text.size() ? text[i] : '0';
    if (!absl::ascii_isdigit(c) || (wanted <= 0 && c != '0')) return std::nullopt;
    if (wanted-- > 0 && (__builtin_mul_overflow(units, 10, &units) ||
                         __builtin_add_overflow(units, negative ? '0' - c : c - '0', &units))) {
      return std::nullopt;
    }
  }
  return units;
}

int PlacesOf(int64_t units) {
  int places = 0;
  while (units % DecimalStep(places) != 0) ++places;
  return places;
}

std::string FormatDecimal(int64_t units, int places) {
  std::string whole = fmt::format("{}{}", units < 0 ? "-" : "", std::abs(units / kDecimalOne));
  if (places == 0) return whole;
  return fmt::format("{}.{:0{}}", whole, std::abs(units % kDecimalOne) / DecimalStep(places),
                     places);
}

}  // namespace levin
