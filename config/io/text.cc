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

std::string FromUtf16(std::string_view bytes) {
  size_t length = 0;
  const std::unique_ptr<uint8_t, decltype(&std::free)> text(
      u8_conv_from_encoding("UTF-16", iconveh_error, bytes.data(), bytes.size(), nullptr, nullptr,
                            &length),
      &std::free);
  if (!text) throw LineError(1, "the file is not valid UTF-16; save it as UTF-8");
  return {reinterpret_cast<const char*>(text.get()), length};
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

std::string DecodeText(std::string_view bytes) {
  constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";
  const bool utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  std::string text = utf16 ? FromUtf16(bytes) : std::string(bytes);
  if (text.starts_with(kUtf8Mark)) text.erase(0, kUtf8Mark.size());
  if (text.find('\r') != std::string::npos) {
    text = absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}});
  }
  const auto control = std::ranges::find_if(
      text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t' && c != '\f'; });
  const size_t fault = std::min<size_t>(Utf8PrefixLength(text), control - text.begin());
  if (fault < text.size()) {
    const bool is_control = fault == static_cast<size_t>(control - text.begin()) && *control != 0;
    if (is_control) throw ControlCharacter(text, fault);
    throw LineError(LineAt(text, fault), "this is not UTF-8 text; save the file as UTF-8");
  }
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
