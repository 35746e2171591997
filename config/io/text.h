// From files to UTF-8 text, and from text to messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "interpreter/errors.h"

namespace levin {

// The largest file, and the largest message, under any cap on memory.
inline constexpr size_t kMaxInputBytes = size_t{4} << 20;

// A fault in a file whose name the thrower does not know. Lines count from 1; 0 is no line.
class LineError : public InputError {
 public:
  LineError(int line, std::string_view cause);

  int line() const { return line_; }
  // "FILE:LINE: cause".
  std::string In(std::string_view file) const;

 private:
  int line_;
};

// Runs `action`, giving any InputError that has no line this one.
template <typename Action>
auto AtLine(int line, Action action) {
  try {
    return action();
  } catch (const LineError&) {
    throw;
  } catch (const InputError& error) {
    throw LineError(line, error.what());
  }
}

// Words a limit on a file or a message. One below kMaxInputBytes is put down to `memory`.
std::string DescribeSizeLimit(size_t limit);

// Throws LineError if `size` is past the limit.
void CheckFileSize(size_t size, size_t limit);

// Throws LineError if `path` is not a readable, regular file of at most `limit` bytes. It never
// waits on a FIFO.
std::string ReadFile(const std::filesystem::path& path, size_t limit);

// A file is UTF-8, unless it starts with a byte-order mark of UTF-16.
enum class Encoding : uint8_t { kUtf8, kUtf16Little, kUtf16Big };
Encoding EncodingOf(std::string_view bytes);

inline constexpr std::string_view kByteOrderMark = "\ufeff";

// From a file's bytes to UTF-8, and back, with every character kept. Decode throws LineError for
// any other encoding.
std::string Decode(std::string bytes);
std::string Encode(std::string_view text, Encoding encoding);

// As Decode, but with no byte-order mark, and every line ends in "\n". It also refuses control
// characters.
std::string DecodeText(std::string_view bytes);

// Says how to write the character at `offset`, which a file cannot hold as it is.
LineError ControlCharacter(std::string_view text, size_t offset);

// The offset of the quote that closes the one at `offset`, or npos. Between double quotes, a
// backslash escapes.
size_t ClosingQuote(std::string_view text, size_t offset);

// The line that holds the byte at `offset`.
int LineAt(std::string_view text, size_t offset);

bool IsUtf8(std::string_view bytes);

// Writes each byte that is not UTF-8 as \xNN.
std::string EscapeInvalidUtf8(std::string_view bytes);

// The start of a user's text, on one line and between backticks.
std::string Excerpt(std::string_view text);

// "; did you mean `NAME`?" for the name that `word` misspells, or else "".
std::string Suggestion(std::string_view word, std::span<const std::string_view> names);

std::string LowerCase(std::string_view ascii);

}  // namespace levin
