// Text as tokens: runs of digits, runs of letters, and single marks. A capital after a small letter
// starts a new one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/search/text/sheet.h"

namespace levin::search {

inline constexpr std::u32string_view kLetters = UR"([^\W\d_]+)";
inline constexpr std::u32string_view kNumeral = UR"(-?\d+(?:\.\d+)?)";

bool IsDigitCharacter(char32_t c);
bool IsMarkCharacter(char32_t c);

// Whether a token starts or ends at that place.
bool IsTokenEdge(std::u32string_view text, size_t place);

std::vector<std::u32string_view> TokensOf(std::u32string_view text);

// How closely a pattern keeps to the text that it is made from: \w+ for any word, [A-Z]+ for
// capitals, or [A-Z]{2} for two of them.
enum class Likeness : uint8_t { kLoose, kSameClass, kSameWidth };

std::u32string PatternLike(std::u32string_view text, Likeness likeness);

// One of `marks` or, with a prefix such as ^ or \w, what that makes of them.
std::u32string SetOf(std::u32string_view prefix, std::u32string_view marks);

// The first few marks that a text has on any of the goal's rows, or the outputs if it is null.
// It reads only as many rows as there are steps for.
std::u32string MarksIn(Sheet& sheet, const Recipe* text);

}  // namespace levin::search
