// What one scalar means, and what to tell someone who wrote the wrong one.
#pragma once

#include <cstdint>
#include <span>

#include "config/document/node.h"
#include "config/io/text.h"
#include "interpreter/datum.h"
#include "interpreter/type.h"

namespace levin {

// What a scalar is when nothing else gives its type.
enum class Spelling : uint8_t {
  // Of a type that needs no quotes, such as a number.
  kValue,
  kText,
  // Neither a value of ours nor plainly a word: 007, 1.50, 0x1f, 1,000, null, a huge number.
  kUnclear,
};

Spelling SpellingOf(const Node& scalar);

// One word makes text of all the scalars at its place. Throws LineError if that word is more likely
// a slip, as in true, flase, true. Any scalar in quotes settles it.
void CheckForStrayWord(std::span<const Node* const> scalars);

// The type of values that are all kValue, or null if they have none in common.
const Scalar* CommonScalar(std::span<const Node* const> scalars);

// Throws LineError if the scalar is not of that type.
Datum ReadScalar(const Node& scalar, Type type);

// Says what to write in place of an unclear scalar.
LineError Unclear(const Node& scalar);
LineError Mismatch(const Node& node, Type expected);

}  // namespace levin
