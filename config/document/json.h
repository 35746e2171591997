// Data values as JSON. A tuple is an array, a `char` is a string of one character, a record is
// an object, and a constructor is "leaf" or {"node": [...]}.
#pragma once

#include <boost/json/fwd.hpp>
#include <string>
#include <vector>

#include "interpreter/datum.h"
#include "interpreter/type.h"
#include "interpreter/value.h"

namespace levin {

// Requires a data type without variables. Throws InputError if `json` is not of that type.
Datum FromJson(const boost::json::value& json, Type type);

// The type that a problem file would give `json`, with a variable for the items of each empty list.
// Throws InputError if it has none.
Type InferJsonType(const boost::json::value& json);

struct Arguments {
  std::vector<Datum> values;
  Type result;  // Of the call. It has no variables.
};

// Reads the arguments for a program of type `function`, whose variables are settled by the values.
// Throws InputError if their number or types are wrong, or if the call involves a function value.
Arguments ReadArguments(const boost::json::array& json, Type function);

// These require data of that type. The text is on one line with a space after each comma, and is
// also valid YAML.
void AppendJson(Value value, Type type, std::string& out);
std::string ToJsonText(Value value, Type type);
boost::json::value ToJson(Value value, Type type);

}  // namespace levin
