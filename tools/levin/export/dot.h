#pragma once

#include <string>
#include <string_view>

#include "tools/levin/export/module.h"

namespace levin::exports {

// A graph with an edge from each function to those that it calls.
std::string WriteDot(const Module& module);

// A label, in its quotes, that Graphviz draws as `text`.
std::string QuoteDot(std::string_view text);

}  // namespace levin::exports
