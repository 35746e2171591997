// The types whose values have no parts. Each is one row of the table in scalars.cc.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "interpreter/datum.h"
#include "interpreter/hash.h"

namespace levin {

// A value is held as one integer, whose order is that of the values.
struct Scalar {
  std::string_view name;
  // See Type::sort(), which is below kSorts. Stored ids rest on it, so it never changes.
  uint8_t sort;
  // Whether JSON writes it as a string. Such a type is never inferred: a string is text.
  bool quoted;
  // Reads only what cannot be mistaken for anything else.
  std::optional<Datum> (*read)(std::string_view text);
  std::string (*write)(Value value);
  // For someone who wrote something else.
  std::string_view advice;
  // What it takes to spell the value out.
  double (*bits)(Value value);
  // A small value, likely to recur.
  Datum (*draw)(Random& random);
  // Python's name for the type.
  std::string_view python_type;
  // Literals, given what `write` gives: for a quoted type, in that language's quotes. Null
  // where that is the literal already.
  std::string (*python)(const std::string& written) = nullptr;
  std::string (*prolog)(const std::string& written) = nullptr;
};

// A column of values is of the first of these that reads them all.
std::span<const Scalar> Scalars();

}  // namespace levin
