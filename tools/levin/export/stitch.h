#pragma once

#include <string>

#include "tools/levin/export/module.h"

namespace levin::exports {

// The solutions as a corpus in Stitch's `programs-list` format. All that was learnt is written out,
// so the primitives are the built-ins, the user's definitions and the literals.
std::string WriteStitch(const Module& module);

}  // namespace levin::exports
