#pragma once

#include <string>
#include <string_view>

#include "config/document/node.h"
#include "interpreter/vocabulary.h"

namespace levin {

// The price of a listed built-in, a definition or a constant, unless it is given one.
inline constexpr double kDefaultBits = 4;

struct Primitives {
  // The set's name, or the built-ins' names separated by commas.
  std::string name;
  Vocabulary vocabulary;
};

// Reads the name of one of the files in sets/, or built-ins' names as a list or separated by
// commas. Throws LineError.
Primitives ChoosePrimitives(const Node& choice);

// Reads a price, which is above zero. Throws LineError.
double PriceOf(const Node& node, std::string_view what);

}  // namespace levin
