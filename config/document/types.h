// Types as documents write them. Everything here throws LineError.
#pragma once

#include "config/document/node.h"
#include "interpreter/scope.h"
#include "interpreter/type.h"

namespace levin {

// Reads a `type`, which may use the names that `scope` declares.
Type TypeOf(const Node& node, const Scope& scope = {});

// Checks the declarations under `types`, and adds them to `scope`.
void DeclareTypes(const Node& types, Scope& scope);

}  // namespace levin
