// The library lags behind the bank, and outlives its problems. These go by the bank as it is now.
#pragma once

#include <optional>
#include <string_view>

#include "scheduler/engine/snapshot.h"

namespace levin {

// The problem whose id is `word`, or else the one whose solution has that name. Null if none is.
const ProblemView* FindByIdOrName(const Snapshot& snapshot, std::string_view word);

// A scope in which each solution that `text` names is its problem's pinned or present program.
// Nothing if the library's own scope is one.
std::optional<Scope> ScopeForText(const Snapshot& snapshot, std::string_view text);

// `snapshot` with every entry retired but the definitions, the solutions of its problems and what
// those call. Use it for whatever leaves the bank.
Snapshot WithoutDeleted(Snapshot snapshot);

}  // namespace levin
