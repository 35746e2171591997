#pragma once

#include <string>
#include <string_view>

#include "bank/problem.h"
#include "config/document/node.h"
#include "config/io/text.h"

namespace levin {

// The problem in a document, without a revision.
Problem ReadProblem(const Node& document, std::string_view file, const Scope& scope);

// Likewise, for a file that has no document.
Problem InvalidProblem(std::string_view file, const LineError& error);

// The invalid problem that stands for two files with one id.
Problem ClashingProblem(std::string_view file, std::string_view other);

std::string RevisionOf(std::string_view bytes);

}  // namespace levin
