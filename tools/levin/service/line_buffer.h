#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace levin {

// Cuts a stream of bytes into lines, in bounded memory. Blank lines and a byte order mark at the
// start of a line are dropped.
class LineBuffer {
 public:
  struct Line {
    // Without its newline. Valid until the next call.
    std::string_view text;
    // Set as soon as a line passes the limit. Its text is empty, and the rest of it is dropped.
    bool too_long = false;
  };

  explicit LineBuffer(size_t max_line_bytes) : max_line_bytes_(max_line_bytes) {}

  void set_max_line_bytes(size_t bytes) { max_line_bytes_ = bytes; }

  // No bytes mean the end of the stream, which also ends its last line.
  void Append(std::string_view bytes);
  // Nothing if more bytes are needed.
  std::optional<Line> Next();

  size_t size() const { return bytes_.size() - start_; }

 private:
  size_t max_line_bytes_;
  std::string bytes_;
  size_t start_ = 0;
  // How much of the line at start_ is known to hold no newline.
  size_t scanned_ = 0;
  bool dropping_ = false;
};

}  // namespace levin
