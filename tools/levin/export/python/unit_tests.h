#pragma once

#include <string>

#include "tools/levin/export/module.h"
#include "tools/levin/export/prelude.h"

namespace levin::exports::python {

// A unittest class that runs each problem's examples and tests through SOLUTIONS. It tells
// `prelude` which names it needs.
std::string UnitTests(const Module& module, Prelude& prelude);

}  // namespace levin::exports::python
