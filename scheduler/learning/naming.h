#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "scheduler/learning/library.h"

namespace levin {

// The name of the built-in that a mined function behaves like, or else a placeholder such as "f3".
std::string NameForMined(const Library& library, const FunctionPtr& function);

bool IsPlaceholder(std::string_view name);

// If all that `program` does is hand its parameters to one defined function, in any order, that
// function. Otherwise null.
FunctionPtr Delegate(const Term& program);

}  // namespace levin
