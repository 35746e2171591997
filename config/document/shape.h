// Infers types from a document's values. Everything here throws LineError.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "config/document/node.h"
#include "interpreter/type.h"

namespace levin {

// The values at one place, such as every example's output.
using Column = std::vector<const Node*>;

// The type that all the values of each column have, with a variable wherever only empty lists and
// nulls tell. Records with the same fields get the same type where they can.
std::vector<Type> InferDataTypes(std::span<const Column> columns);

// The value under `key`: a null if the mapping lacks the key, or has nothing after it.
const Node& FieldOf(const Node& mapping, std::string_view key);

// The keys of a mapping, which must be scalars and differ.
std::vector<std::string_view> KeysOf(const Node& mapping);

}  // namespace levin
