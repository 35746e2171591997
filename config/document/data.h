// What a document's values mean. Everything here throws LineError.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "config/document/node.h"
#include "config/document/shape.h"
#include "interpreter/datum.h"
#include "interpreter/term.h"
#include "interpreter/type.h"

namespace levin {

// Requires a data type without variables.
Datum ReadDatum(const Node& node, Type type);

// The type that all the values have, with a variable wherever only empty lists and nulls tell.
Type InferDataType(const Column& values);

// Says which of the values made a number or a boolean among them text, or "" if none did. Requires
// values of that type.
std::string ExplainText(const Column& values, Type type);

// Replaces the variables of `function` by the types of the values that stand where they do. The
// columns are those of its parameters, and then optionally of its result.
Type Instantiate(Type function, std::span<const Column> columns);

// The expression for a value of whatever type it seems to have.
Term ReadConstant(const Node& node);

// A search takes in its constants before it first looks at the clock.
inline constexpr size_t kMaxConstants = 1'000;

// The items of a `constants` list.
std::vector<Term> ReadConstants(std::span<const Node> nodes);

}  // namespace levin
