// Infers types from a document's values. Everything here throws LineError.
#pragma once

#include <span>
#include <vector>

#include "config/document/node.h"
#include "interpreter/type.h"

namespace levin {

// The values at one place, such as every example's output.
using Column = std::vector<const Node*>;

// The type that all the values of each column have, with a variable wherever only empty lists and
// nulls tell. Records with the same fields get the same type where they can.
std::vector<Type> InferDataTypes(std::span<const Column> columns);

}  // namespace levin
