// SWI-Prolog's own classes and cases of characters depend on the locale. So an export carries
// tables, which are made by running levin's built-ins on every character.
#pragma once

#include <string>
#include <vector>

#include "tools/levin/export/prelude.h"

namespace levin::exports::prolog {

// A fact for each table that `prelude` mentions, without a final line break.
std::vector<std::string> UnicodeTables(const Prelude& prelude);

}  // namespace levin::exports::prolog
