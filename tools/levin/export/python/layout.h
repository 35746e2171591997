// Breaks long lines of Python in the manner of the Black formatter.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace levin::exports::python {

// Appends `before`, `expression` and `after` as one statement, `depth` levels in. Strings must be
// in double quotes.
void AppendStatement(int depth, std::string_view before, std::string_view expression,
                     std::string_view after, std::string& out);

// Appends the `def` line of a function at the top level.
void AppendSignature(std::string_view name, std::span<const std::string> parameters,
                     std::string_view result, std::string& out);

}  // namespace levin::exports::python
