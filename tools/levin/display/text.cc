#include "tools/levin/display/text.h"

#include <uniwidth.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "config/io/text.h"
#include "fmt/core.h"
#include "interpreter/escape.h"

namespace levin {
namespace {

size_t ColumnsOf(std::string_view text) {
  return u8_width(reinterpret_cast<const uint8_t*>(text.data()), text.size(), "UTF-8");
}

}  // namespace

std::string FormatCount(double count) {
  constexpr std::string_view kPrefixes = "kMGTPE";
  size_t thousands = 0;
  for (; count >= 999.5 && thousands < kPrefixes.size(); ++thousands) count /= 1000;
  if (thousands == 0) return fmt::format("{:.0f}", count);
  return fmt::format("{:.{}f}{}", count, count < 9.95 ? 1 : 0, kPrefixes[thousands - 1]);
}

std::string FormatSeconds(double seconds) {
  if (seconds < 0.9995) return fmt::format("{:.0f} ms", seconds * 1000);
  if (seconds < 59.95) return fmt::format("{:.1f} s", seconds);
  const int64_t whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string Plural(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string Printable(std::string_view bytes) { return Escape(EscapeInvalidUtf8(bytes), ""); }

std::string FormatTable(std::vector<std::vector<std::string>> rows) {
  std::vector<size_t> widths;
  for (auto& row : rows) {
    for (std::string& cell : row) cell = Printable(cell);
    widths.resize(std::max(widths.size(), row.size()));
    // A row's last cell is not padded, so a long one widens no column.
    for (size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], ColumnsOf(row[i]));
  }
  std::string table;
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      table += row[i];
      if (i + 1 < row.size()) table.append(widths[i] - ColumnsOf(row[i]) + 2, ' ');
    }
    table += '\n';
  }
  return table;
}

}  // namespace levin
