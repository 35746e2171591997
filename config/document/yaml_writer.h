#pragma once

#include <string>

#include "config/document/node.h"

namespace levin {

// Writes a problem or settings: a line for each key, in lower case, and one for each item of a list
// of mappings. Requires a mapping. Throws LineError for text that cannot be written.
std::string FormatYaml(const Node& document);

}  // namespace levin
