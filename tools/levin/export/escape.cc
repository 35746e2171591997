#include "tools/levin/export/escape.h"

#include <fmt/format.h>
#include <unictype.h>
#include <unistr.h>

namespace levin::exports {
namespace {

// Controls, invisible formatting, unassigned code points and unusual spaces do not.
bool Shows(char32_t c) {
  return c == ' ' || !uc_is_general_category_withtable(c, UC_CATEGORY_MASK_C | UC_CATEGORY_MASK_Z);
}

}  // namespace

std::string Escape(std::string_view text, char quote, Spelling spell) {
  constexpr std::string_view kControls = "\n\r\t";
  constexpr std::string_view kLetters = "nrt";
  std::string escaped;
  while (!text.empty()) {
    ucs4_t c = 0;
    const int size = u8_mbtouc(&c, reinterpret_cast<const uint8_t*>(text.data()), text.size());
    if (const size_t control = kControls.find(text.front()); control != std::string_view::npos) {
      escaped += {'\\', kLetters[control]};
    } else if (!Shows(c)) {
      escaped += spell(c);
    } else {
      if (text.front() == '\\' || text.front() == quote) escaped += '\\';
      escaped += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return escaped;
}

std::string SpellAsPython(char32_t code_point) {
  const uint32_t number = code_point;
  if (number <= 0xff) return fmt::format("\\x{:02x}", number);
  return number <= 0xffff ? fmt::format("\\u{:04x}", number) : fmt::format("\\U{:08x}", number);
}

}  // namespace levin::exports
