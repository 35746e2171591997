// Inputs sorted by what they look like, so that a few can stand for a whole column.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "interpreter/datum.h"
#include "interpreter/type.h"

namespace levin {

// In text, a run of digits is 9, one of capitals A and one of other letters a, and all else stands
// for itself: "Flat 12b" is "Aa 9a". Of a number it keeps the sign, and of a list the patterns that
// its items have, and whether there are several.
std::string PatternOf(Value value, Type type);

// The same for the arguments of a function of that type.
std::string PatternOf(std::span<const Datum> inputs, Type function);

// The indexes of `rows` that share each pattern, in order of first appearance.
std::vector<std::vector<uint32_t>> ClusterByPattern(std::span<const std::vector<Datum>> rows,
                                                    Type function);

}  // namespace levin
