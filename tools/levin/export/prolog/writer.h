#pragma once

#include <string>

#include "tools/levin/export/module.h"

namespace levin::exports {

// An SWI-Prolog module with every routine as a predicate, and solution/3.
std::string WriteProlog(const Module& chosen);

}  // namespace levin::exports
