// What one scalar means, and what to tell someone who wrote the wrong one.
#pragma once

#include <cstdint>

#include "config/document/node.h"
#include "config/text.h"
#include "interpreter/datum.h"
#include "interpreter/type.h"

namespace levin {

// What a scalar is when nothing else gives its type.
enum class Spelling : uint8_t {
  kInt,
  kBool,
  kText,
  // Neither a value of ours nor plainly a word: 007, 1.50, 0x1f, 1,000, null, a huge number.
  kUnclear,
};

Spelling SpellingOf(const Node& scalar);

// Throws LineError if the scalar is not of that type.
Datum ReadScalar(const Node& scalar, Type type);

// Says what to write in place of an unclear scalar.
LineError Unclear(const Node& scalar);
LineError Mismatch(const Node& node, Type expected);

}  // namespace levin
