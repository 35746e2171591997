#include "tools/levin/export/dot.h"

#include <fmt/format.h>

#include <vector>

#include "absl/strings/str_replace.h"
#include "interpreter/escape.h"
#include "tools/levin/export/names.h"

namespace levin::exports {
namespace {

std::string_view FillColour(std::optional<LibraryEntry::Origin> origin) {
  if (origin == LibraryEntry::Origin::kDefined) return "lightsteelblue1";
  return origin == LibraryEntry::Origin::kMined ? "thistle1" : "honeydew";
}

}  // namespace

std::string QuoteDot(std::string_view text) {
  // A label has no escapes for code points, so they are drawn as their spelling.
  const auto spell = [](char32_t code_point) { return "\\" + SpellInHex(code_point); };
  // Graphviz expands HTML entities in every label.
  return absl::StrReplaceAll(Quote(text, '"', spell), {{"&", "&amp;"}});
}

std::string WriteDot(const Module& module) {
  std::vector<std::string> labels;
  for (const Routine& routine : module.routines()) {
    labels.push_back(routine.name + (routine.caution.empty() ? "" : "\nNOT TRUSTED"));
  }
  for (const Solution& solution : module.solutions()) {
    const size_t index = module.IndexOf(*solution.function);
    if (solution.id != module.routines()[index].name) labels[index] += "\nsolves " + solution.id;
  }

  NameTable names("digraph edge graph node strict subgraph");
  std::vector<std::string> nodes;
  std::string dot =
      R"(// What calls what. Definitions are blue, abstractions violet and solutions green.
digraph levin {
  rankdir=LR;
  node [shape=box, style="rounded,filled", fontname=Helvetica];

)";
  for (const Routine& routine : module.routines()) {
    const std::string& label = labels[nodes.size()];
    const std::string& node = nodes.emplace_back(names.Claim(routine.name));
    dot += fmt::format("  {} [label={}, fillcolor={}];\n", node,
                       QuoteDot(label + "\n" + ToString(routine.function->type())),
                       FillColour(routine.origin));
    for (const FunctionPtr& callee : Callees(routine.function->code())) {
      dot += fmt::format("  {} -> {};\n", node, nodes[module.IndexOf(*callee)]);
    }
  }
  return dot + "}\n";
}

}  // namespace levin::exports
