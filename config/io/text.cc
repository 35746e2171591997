#include "config/io/text.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <uniconv.h>
#include <unistr.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "config/io/file_descriptor.h"

namespace levin {
namespace {

size_t Utf8PrefixLength(std::string_view bytes) {
  const auto* start = reinterpret_cast<const uint8_t*>(bytes.data());
  const uint8_t* fault = bytes.empty() ? nullptr : u8_check(start, bytes.size());
  return fault == nullptr ? bytes.size() : static_cast<size_t>(fault - start);
}

const char* EncodingName(Encoding encoding) {
  return encoding == Encoding::kUtf16Little ? "UTF-16LE" : "UTF-16BE";
}

// Takes over a result of libunistring's conversions.
std::string Converted(void* result, const size_t& length) {
  const std::unique_ptr<void, decltype(&std::free)> owned(result, &std::free);
  if (!owned) throw LineError(1, "the file is not valid UTF-16; save it as UTF-8");
  return {static_cast<const char*>(result), length};
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

[[noreturn]] void ThrowUnreadable() {
  throw LineError(0, "cannot read the file: " + std::generic_category().message(errno));
}

}  // namespace

LineError::LineError(int line, std::string_view cause)
    : InputError(EscapeInvalidUtf8(cause)), line_(line) {}

std::string LineError::In(std::string_view file) const {
  const std::string name = EscapeInvalidUtf8(file);
  return line_ == 0 ? fmt::format("{}: {}", name, what())
                    : fmt::format("{}:{}: {}", name, line_, what());
}

std::string DescribeSizeLimit(size_t limit) {
  if (limit >= kMaxInputBytes) return fmt::format("{} MiB", limit >> 20);
  return fmt::format("{} KiB; raise `memory` to allow more", limit >> 10);
}

void CheckFileSize(size_t size, size_t limit) {
  if (size > limit) {
    throw LineError(1, "the file is larger than the limit of " + DescribeSizeLimit(limit));
  }
}

std::string ReadFile(const std::filesystem::path& path, size_t limit) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY));
  struct stat status{};
  if (!file.is_open() || fstat(file.get(), &status) != 0) ThrowUnreadable();
  if (!S_ISREG(status.st_mode)) throw LineError(0, "this is not a regular file");
  CheckFileSize(status.st_size, limit);
  std::string bytes(status.st_size, '\0');
  size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t count = read(file.get(), &bytes[filled], bytes.size() - filled);
    if (count < 0) ThrowUnreadable();
    if (count == 0) break;
    filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

Encoding EncodingOf(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe")) return Encoding::kUtf16Little;
  return bytes.starts_with("\xfe\xff") ? Encoding::kUtf16Big : Encoding::kUtf8;
}

std::string Decode(std::string bytes) {
  if (const Encoding encoding = EncodingOf(bytes); encoding != Encoding::kUtf8) {
    size_t length = 0;
    bytes = Converted(u8_conv_from_encoding(EncodingName(encoding), iconveh_error, bytes.data(),
                                            bytes.size(), nullptr, nullptr, &length),
                      length);
  }
  if (const size_t fault = std::min(Utf8PrefixLength(bytes), bytes.find('\0'));
      fault < bytes.size()) {
    throw LineError(LineAt(bytes, fault), "this is not UTF-8 text; save the file as UTF-8");
  }
  return bytes;
}

std::string Encode(std::string_view text, Encoding encoding) {
  if (encoding == Encoding::kUtf8 || text.empty()) return std::string(text);
  size_t length = 0;
  return Converted(u8_conv_to_encoding(EncodingName(encoding), iconveh_error,
                                       reinterpret_cast<const uint8_t*>(text.data()), text.size(),
                                       nullptr, nullptr, &length),
                   length);
}

std::string DecodeText(std::string_view bytes) {
  std::string text = Decode(std::string(bytes));
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  if (text.find('\r') != std::string::npos) {
    text = absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}});
  }
  const auto control = std::ranges::find_if(
      text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t' && c != '\f'; });
  if (control != text.end()) throw ControlCharacter(text, control - text.begin());
  if (!text.ends_with('\n')) text += '\n';
  return text;
}

LineError ControlCharacter(std::string_view text, size_t offset) {
  ucs4_t code = 0;
  u8_mbtouc(&code, reinterpret_cast<const uint8_t*>(&text[offset]), text.size() - offset);
  return {LineAt(text, offset),
          fmt::format("there is a control character; write it as \\u{:04x} between double quotes",
                      code)};
}

size_t ClosingQuote(std::string_view text, size_t offset) {
  for (size_t i = offset + 1; i < text.size(); ++i) {
    if (text[i] == text[offset]) return i;
    if (text[i] == '\\' && text[offset] == '"') ++i;
  }
  return std::string_view::npos;
}

int LineAt(std::string_view text, size_t offset) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
}

bool IsUtf8(std::string_view bytes) { return Utf8PrefixLength(bytes) == bytes.size(); }

std::string EscapeInvalidUtf8(std::string_view bytes) {
  std::string text;
  while (true) {
    const size_t length = Utf8PrefixLength(bytes);
    text += bytes.substr(0, length);
    if (length == bytes.size()) return text;
    text += fmt::format("\\x{:02x}", static_cast<uint8_t>(bytes[length]));
    bytes.remove_prefix(length + 1);
  }
}

std::string Excerpt(std::string_view text) {
  constexpr size_t kLongest = 60;
  std::string start(text.substr(0, Utf8PrefixLength(text.substr(0, kLongest))));
  std::ranges::replace_if(start, absl::ascii_iscntrl, ' ');
  return fmt::format("`{}{}`", start, start.size() < text.size() ? "..." : "");
}

std::string Suggestion(std::string_view word, std::span<const std::string_view> names) {
  constexpr size_t kLongestName = 40;
  const std::string typed = LowerCase(word.substr(0, kLongestName));
  std::string_view best;
  size_t least = std::clamp<size_t>(typed.size() / 2, 1, 3) + 1;
  for (const std::string_view name : names) {
    const bool abbreviated = typed.size() >= 2 && name.starts_with(typed);
    const size_t distance = abbreviated ? 1 : EditDistance(typed, name);
    if (distance < least && name != word) {
      least = distance;
      best = name;
    }
  }
  return best.empty() ? "" : fmt::format("; did you mean `{}`?", best);
}

std::string LowerCase(std::string_view ascii) {
  std::string text(ascii);
  absl::AsciiStrToLower(&text);
  return text;
}

}  // namespace levin
