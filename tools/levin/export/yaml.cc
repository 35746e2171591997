#include "tools/levin/export/yaml.h"

#include <fmt/format.h>

#include <algorithm>

#include "interpreter/escape.h"
#include "interpreter/printer.h"

namespace levin::exports {
namespace {

// The line, if any, that says how a search may use the routine.
std::string Terms(const Routine& routine, const Vocabulary& vocabulary) {
  constexpr std::string_view kHidden = "\n    hidden: true";
  if (routine.is_dependency) return std::string(kHidden);
  if (routine.origin != LibraryEntry::Origin::kDefined) return "";
  const auto priced = std::ranges::find(vocabulary.functions, routine.function->id(),
                                        [](const auto& some) { return some.function->id(); });
  return priced == vocabulary.functions.end() ? std::string(kHidden)
                                              : fmt::format("\n    cost: {}", priced->bits);
}

}  // namespace

std::string WriteYaml(const Module& module, const Vocabulary& vocabulary) {
  std::string yaml = module.routines().empty() ? "define: []" : "define:";
  for (const Routine& routine : module.routines()) {
    const Function& function = *routine.function;
    const std::string code = Print(function.code(), module.scope(), function.type(), routine.name);
    if (!routine.caution.empty()) yaml += "\n  # " + Escape(routine.caution, "");
    yaml += fmt::format("\n  - name: {}\n    type: {}\n    code: {}", Quote(routine.name),
                        Quote(ToFullString(function.type())), Quote(code));
    yaml += Terms(routine, vocabulary);
  }
  return yaml + "\n";
}

}  // namespace levin::exports
