#include "interpreter/escape.h"

#include <fmt/format.h>
#include <unictype.h>
#include <unistr.h>

#include <algorithm>

#include "absl/strings/escaping.h"
#include "interpreter/errors.h"

namespace levin {
namespace {

// Controls, invisible formatting, unassigned code points, fillers and unusual spaces do not.
bool ShowsOnScreen(char32_t c) {
  if (c < 0x80) return c >= ' ' && c != 0x7f;
  return !uc_is_general_category_withtable(c, UC_CATEGORY_MASK_C | UC_CATEGORY_MASK_Z) &&
         !uc_is_property_default_ignorable_code_point(c);
}

void AppendEscaped(std::string_view text, std::string_view special, Speller spell,
                   std::string& escaped) {
  constexpr std::string_view kControls = "\n\r\t";
  constexpr std::string_view kLetters = "nrt";
  const auto is_plain = [&](unsigned char byte) {
    return byte < 0x80 && ShowsOnScreen(byte) && std::ranges::count(special, byte) == 0;
  };
  while (true) {
    const size_t plain = std::ranges::find_if_not(text, is_plain) - text.begin();
    escaped += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) return;
    ucs4_t c = 0;
    const int size = u8_mbtouc(&c, reinterpret_cast<const uint8_t*>(text.data()), text.size());
    if (ShowsOnScreen(c)) {
      if (c < 0x80) escaped += '\\';
      escaped += text.substr(0, size);
    } else if (const size_t at = kControls.find(text.front()); at != std::string_view::npos) {
      escaped += {'\\', kLetters[at]};
    } else {
      escaped += spell(c);
    }
    text.remove_prefix(size);
  }
}

}  // namespace

std::string SpellInHex(char32_t code_point) {
  const uint32_t number = code_point;
  return number <= 0xffff ? fmt::format("\\u{:04x}", number) : fmt::format("\\U{:08x}", number);
}

std::string Escape(std::string_view text, std::string_view special, Speller spell) {
  std::string escaped;
  AppendEscaped(text, special, spell, escaped);
  return escaped;
}

std::string Quote(std::string_view text, char quote, Speller spell) {
  std::string quoted(1, quote);
  AppendEscaped(text, std::string{quote, '\\'}, spell, quoted);
  quoted += quote;
  return quoted;
}

std::string TakeQuoted(std::string_view& text) {
  size_t end = 1;
  while (end < text.size() && text[end] != text[0]) end += text[end] == '\\' ? 2 : 1;
  if (end >= text.size()) throw InputError("a quote is not closed");
  std::string unescaped;
  std::string error;
  if (!absl::CUnescape({text.data() + 1, end - 1}, &unescaped, &error)) throw InputError(error);
  text.remove_prefix(end + 1);
  return unescaped;
}

}  // namespace levin
