#pragma once

#include <cstddef>
#include <string_view>

#include "interpreter/scope.h"
#include "interpreter/term.h"

namespace levin {

inline constexpr size_t kMaxProgramNesting = 200;

struct ParseOptions {
  // The name by which a definition calls itself. It hides any other function of that name.
  // NOLINTNEXTLINE(readability-redundant-member-init): lets callers name only the other fields.
  std::string_view self = {};
  // Whether `?` may stand for any expression.
  bool allow_holes = false;
};

// Reads one closed term. Throws InputError with the cause and its place in `text`. Types are not
// checked: see inference.h.
Term Parse(std::string_view text, const Scope& scope, const ParseOptions& options = {});

}  // namespace levin
