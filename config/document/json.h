// Data values as JSON. A tuple is an array, a `char` is a string of one character, a record is
// an object, and a constructor is "leaf" or {"node": [...]}.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "config/io/json_text.h"
#include "interpreter/datum.h"
#include "interpreter/type.h"
#include "interpreter/value.h"

namespace levin {

struct Arguments {
  std::vector<Datum> values;
  Type result;  // Of the call. It has no variables.
};

// Reads the arguments for a program of type `function`, whose variables are settled by the values.
// Throws InputError if their number or types are wrong, or if the call involves a function value.
Arguments ReadArguments(const boost::json::array& json, Type function);

// These require data of that type. The text is also valid YAML.
void WriteJson(Value value, Type type, JsonWriter& out);
std::string ToJsonText(Value value, Type type);
boost::json::value ToJson(Value value, Type type);
boost::json::array InputsToJson(std::span<const Datum> inputs, Type function);

}  // namespace levin
