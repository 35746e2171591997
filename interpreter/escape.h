// Users' text as a literal of some language, or as a line for a terminal.
#pragma once

#include <string>
#include <string_view>

namespace levin {

// How a language writes a code point by number.
using Speller = std::string (*)(char32_t code_point);

// \u200b or \U000e0001, as levin, YAML and Python read them.
std::string SpellInHex(char32_t code_point);

// Returns UTF-8 `text` with a backslash before each of the ASCII characters in `special`, line
// breaks and tabs as \n, \r and \t, and whatever else would not show on a screen spelt out by
// `spell`. So the result can neither drive a terminal nor hide or reorder what is around it.
std::string Escape(std::string_view text, std::string_view special, Speller spell = SpellInHex);

// `text` between quotes, escaped.
std::string Quote(std::string_view text, char quote = '"', Speller spell = SpellInHex);

// The inverse, with C's escapes: removes a quotation from the start of `text`, and returns what it
// holds. Throws InputError.
std::string TakeQuoted(std::string_view& text);

}  // namespace levin
