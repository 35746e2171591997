#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "interpreter/scope.h"
#include "interpreter/term.h"

namespace levin {

// Writes a closed, well-typed term on one line, such that Parse gives it back when given the same
// `type`. Knowing that makes for better names of variables, and for fewer uses of `the`. `self` is
// what a recursive definition calls itself.
std::string Print(const Term& term, const Scope& scope, std::optional<Type> type = std::nullopt,
                  std::string_view self = "self");

}  // namespace levin
