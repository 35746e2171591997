#include "tools/levin/service/line_buffer.h"

#include <utility>

namespace levin {

void LineBuffer::Append(std::string_view bytes) { bytes_ += bytes.empty() ? "\n" : bytes; }

std::optional<LineBuffer::Line> LineBuffer::Next() {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  for (size_t end = 0; (end = bytes_.find('\n', start_ + scanned_)) != std::string::npos;) {
    std::string_view text = std::string_view(bytes_).substr(start_, end - start_);
    start_ = end + 1;
    scanned_ = 0;
    if (std::exchange(dropping_, false)) continue;
    if (text.size() > max_line_bytes_) return Line{.text = {}, .too_long = true};
    if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
    if (text.find_first_not_of(" \t\r") != std::string_view::npos) return Line{.text = text};
  }
  const bool overflows = !dropping_ && size() > max_line_bytes_;
  dropping_ |= overflows;
  if (dropping_) start_ = bytes_.size();
  scanned_ = size();
  if (start_ > 0) {
    // So that a client that goes silent does not keep the memory of its last long line.
    bytes_.erase(0, std::exchange(start_, 0));
    bytes_.shrink_to_fit();
  }
  if (overflows) return Line{.text = {}, .too_long = true};
  return std::nullopt;
}

}  // namespace levin
