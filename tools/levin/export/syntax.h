// Small readers of source text and of terms that the translators share.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "interpreter/function.h"
#include "interpreter/inference.h"
#include "tools/levin/export/module.h"

namespace levin::exports {

// The runs of letters, digits and underscores in `code`.
std::vector<std::string_view> WordsIn(std::string_view code);

// The pieces of `text` between each `separator`.
std::vector<std::string_view> SplitAt(std::string_view text, std::string_view separator);

// The name of the built-in that `term` calls, or empty.
std::string_view BuiltinOf(const Term& term);

// The value of an integer literal.
std::optional<int64_t> IntegerOf(const Term& term);

// Whether `term` is ((lambda (x ...) body) value ...).
bool IsLet(const Term& term);

// Whether the body of `lambda` uses its parameter number `parameter`, counted from the left.
bool UsesParameter(const Term& lambda, size_t parameter);

// `term`, with each `fold-tree`, `tree-items` and `tree-depths` as a call of its expansion.
Term ExpandFolds(const Term& term);

// `module`, and the expansions that its routines then call.
Module WithFolds(Module module);

// A chain of `cons`, `list` and `nil`, laid flat.
struct ListShape {
  std::vector<const TypedTerm*> items;
  // Null if the items are all.
  const TypedTerm* rest = nullptr;
};
ListShape ShapeOf(const TypedTerm& list);

// Whether `term` is a call of `cons`, `list` or `nil`.
bool BuildsList(const Term& term);

}  // namespace levin::exports
