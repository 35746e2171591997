#include "tools/levin/export/stitch.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "absl/strings/str_replace.h"
#include "config/io/json_text.h"
#include "interpreter/escape.h"
#include "interpreter/printer.h"
#include "interpreter/rewrite.h"

namespace levin::exports {
namespace {

// One word that Stitch reads as a primitive, and not as syntax of its own.
std::string StitchWord(const std::string& text) {
  const bool reserved = text.starts_with('$') || text.starts_with('#') || text == "lam" ||
                        text.starts_with("lam_") || text.starts_with("lambda");
  return absl::StrReplaceAll(
      reserved ? Quote(text, '`') : text,
      {{" ", SpellInHex(' ')}, {"(", SpellInHex('(')}, {")", SpellInHex(')')}});
}

// The members of a family, such as `get`, are told apart.
std::string StitchName(const Function& function, const Scope& scope) {
  std::string name = scope.NameOf(function);
  const Type subject = function.subject();
  if (function.kind() == Function::Kind::kGet || function.kind() == Function::Kind::kMake) {
    return subject.is_variable() ? fmt::format("{}-{}", name, function.field())
                                 : fmt::format("{}-{}", name, subject.labels()[function.field()]);
  }
  return subject.is_variable() ? name
                               : fmt::format("{}-{}", name, fmt::join(subject.labels(), "-"));
}

std::string StitchText(const Term& term, const Scope& scope) {
  if (term.kind() == Term::Kind::kVariable) return fmt::format("${}", term.index());
  if (term.kind() == Term::Kind::kLiteral) return StitchWord(Print(term, scope));
  if (term.kind() == Term::Kind::kLambda) {
    std::string text = StitchText(term.body(), scope);
    for (uint32_t i = 0; i < term.arity(); ++i) text = fmt::format("(lam {})", text);
    return text;
  }
  std::vector<std::string> items;
  if (term.kind() == Term::Kind::kCall)
    items.push_back(StitchWord(StitchName(*term.function(), scope)));
  for (const Term& child : term.children()) items.push_back(StitchText(child, scope));
  return items.size() == 1 ? items.front() : fmt::format("({})", fmt::join(items, " "));
}

}  // namespace

std::string WriteStitch(const Module& module) {
  const auto was_learnt = [&](const Function& function) {
    return module.routines()[module.IndexOf(function)].origin != LibraryEntry::Origin::kDefined;
  };
  std::vector<std::string> lines;
  for (const Solution& solution : module.solutions()) {
    const Term program = Inline(solution.function->code(), was_learnt);
    lines.push_back("\n  " + JsonText(boost::json::string(StitchText(program, module.scope()))));
  }
  return fmt::format("[{}\n]\n", fmt::join(lines, ","));
}

}  // namespace levin::exports
