// The usual slips in YAML that people type. Some are not valid YAML, and the parser notices them
// late and in its own terms. Others are valid, but do not say what was meant.
#pragma once

#include <span>
#include <string_view>

#include "config/document/node.h"
#include "config/io/text.h"

namespace levin {

// Words the parser's `complaint` about a line of `text`, or blames a slip on an earlier line.
LineError ExplainSyntaxError(std::string_view text, int line, std::string_view complaint);

// Throws LineError if a comment cut a plain scalar short, as in `Invoice #4471`. `rest` is all that
// follows the scalar.
void CheckComment(const Node& scalar, std::string_view rest);

// Throws LineError if a comma between brackets cut a value in two, as in [1,200, 800] or [(1, 2)].
// `gaps` has the text that comes before each item.
void CheckCommas(std::span<const Node> items, std::span<const std::string_view> gaps);

// Throws LineError if a key between braces has no colon, as `Ada` in {name: Lovelace, Ada}.
void CheckColon(const Node& key, std::string_view rest);

}  // namespace levin
