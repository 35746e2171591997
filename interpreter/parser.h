#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "interpreter/scope.h"
#include "interpreter/term.h"

namespace levin {

inline constexpr size_t kMaxProgramNesting = 200;
inline constexpr size_t kMaxParameters = 64;

struct ParseOptions {
  // The name by which a definition calls itself. It hides any other function of that name.
  // NOLINTNEXTLINE(readability-redundant-member-init): lets callers name only the other fields.
  std::string_view self = {};
  // Whether `?` may stand for any expression.
  bool allow_holes = false;
  // The type that the term should have. It settles which records and declared types are meant.
  std::optional<Type> type = std::nullopt;
};

// Reads one closed term. Throws InputError with the cause and its place in `text`. Types are
// checked only as far as names of fields and constructors need: see inference.h.
Term Parse(std::string_view text, const Scope& scope, const ParseOptions& options = {});

}  // namespace levin
