#pragma once

#include <string>

#include "tools/levin/export/module.h"

namespace levin::exports {

// A Python module with every routine as a function, and the dict SOLUTIONS.
std::string WritePython(const Module& module, bool with_tests = false);

}  // namespace levin::exports
