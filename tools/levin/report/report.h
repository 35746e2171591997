// The morning report: one HTML page that needs no network.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "bank/store/event.h"

namespace levin {

struct Snapshot;

// `history` is oldest first, and `title` names the bank. Graphviz's `dot` lays out the library; if
// that fails, the page says so where the graph would be.
std::string RenderReport(const Snapshot& snapshot, std::span<const Event> history,
                         std::string_view title);

}  // namespace levin
