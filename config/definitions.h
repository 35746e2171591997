#pragma once

#include <span>
#include <string>
#include <vector>

#include "config/document/node.h"
#include "interpreter/function.h"
#include "interpreter/scope.h"

namespace levin {

// One entry of `define`.
struct Definition {
  std::string name;
  FunctionPtr function;
  double bits = 0;
  bool hidden = false;
};

// Reads the items of `define`, and binds their names in `scope`. In the result, each comes after
// those that it calls. Where some call each other, hidden helpers are added. Throws LineError.
std::vector<Definition> ReadDefinitions(std::span<const Node> nodes, Scope& scope);

}  // namespace levin
