#include "interpreter/escape.h"

#include <fmt/format.h>
#include <unictype.h>
#include <unistr.h>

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

}  // namespace

std::string SpellInHex(char32_t code_point) {
  const uint32_t number = code_point;
  return number <= 0xffff ? fmt::format("\\u{:04x}", number) : fmt::format("\\U{:08x}", number);
}

std::string Escape(std::string_view text, std::string_view special, Speller spell) {
  constexpr std::string_view kControls = "\n\r\t";
  constexpr std::string_view kLetters = "nrt";
  std::string escaped;
  while (!text.empty()) {
    ucs4_t c = 0;
    const int size = u8_mbtouc(&c, reinterpret_cast<const uint8_t*>(text.data()), text.size());
    if (ShowsOnScreen(c)) {
      if (special.find(text.front()) != std::string_view::npos) escaped += '\\';
      escaped += text.substr(0, size);
    } else if (const size_t at = kControls.find(text.front()); at != std::string_view::npos) {
      escaped += {'\\', kLetters[at]};
    } else {
      escaped += spell(c);
    }
    text.remove_prefix(size);
  }
  return escaped;
}

std::string Quote(std::string_view text, char quote, Speller spell) {
  return quote + Escape(text, std::string{quote, '\\'}, spell) + quote;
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
