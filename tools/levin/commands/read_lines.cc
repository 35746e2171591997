#include "tools/levin/commands/read_lines.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <iostream>
#include <system_error>

#include "interpreter/errors.h"

namespace levin {

void ReadLines(int descriptor, size_t max_line_bytes,
               absl::FunctionRef<bool(const LineBuffer::Line&)> take) {
  LineBuffer lines(max_line_bytes);
  std::array<char, 1 << 16> bytes{};
  for (ssize_t size = 1; size > 0 && std::cout.flush();) {
    size = read(descriptor, bytes.data(), bytes.size());
    if (size < 0) throw InputError("cannot read: " + std::generic_category().message(errno));
    lines.Append({bytes.data(), static_cast<size_t>(size)});
    while (const std::optional<LineBuffer::Line> line = lines.Next()) {
      if (!take(*line)) return;
    }
  }
}

}  // namespace levin
