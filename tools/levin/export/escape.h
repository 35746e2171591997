// Users' text as text in other languages.
#pragma once

#include <string>
#include <string_view>

namespace levin::exports {

// How a language writes a code point by number, such as \u200b.
using Spelling = std::string (*)(char32_t code_point);

// Returns UTF-8 `text` with a backslash before each backslash and `quote`, line breaks and tabs as
// \n, \r and \t, and whatever else would not show on a screen spelt out by `spell`.
std::string Escape(std::string_view text, char quote, Spelling spell);

// \x7f, \u200b or \U000e0001.
std::string SpellAsPython(char32_t code_point);

}  // namespace levin::exports
