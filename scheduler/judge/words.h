// Text as words: runs of letters, and runs of digits. Most functions on text move whole words
// about, and a program that instead cuts at a fixed place fits only while the words have the same
// width.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "interpreter/value.h"

namespace levin::search {

bool IsDigit(Value character);
// Whether it is part of no word, as a blank, a comma or a dash is.
bool IsMark(Value character);

// The words of a text, as slices of it.
std::vector<Value> WordsOf(Value text);

// What a word of up to 15 digits spells.
std::optional<int64_t> NumberIn(Value word);

}  // namespace levin::search
