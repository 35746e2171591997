#pragma once

#include <string>

#include "interpreter/vocabulary.h"
#include "tools/levin/export/module.h"

namespace levin::exports {

// The `define` list of a levin.yaml. A user's definition keeps its price in `vocabulary`, or
// stays hidden if it has none.
std::string WriteYaml(const Module& module, const Vocabulary& vocabulary);

}  // namespace levin::exports
