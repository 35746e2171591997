#include "tools/levin/export/prolog/idioms.h"

#include <fmt/format.h>

#include <array>

#include "interpreter/builtins.h"
#include "tools/levin/export/syntax.h"

namespace levin::exports::prolog {
namespace {

bool OnIntegers(const TypedTerm& call) { return call.children[0].type == Type::Int(); }
bool ByPositive(const TypedTerm& call) { return IntegerOf(call.children[1].term).value_or(0) > 0; }

// A better way to say a built-in than its row's, where `applies` holds.
struct Shortcut {
  std::string_view builtin;
  std::string_view pattern;
  bool (*applies)(const TypedTerm& call);
};

constexpr auto kShortcuts = std::to_array<Shortcut>({
    {"=", "$0 =:= $1", OnIntegers},
    {"<", "$0 < $1", OnIntegers},
    {"min", "$r is min($0, $1)", OnIntegers},
    {"max", "$r is max($0, $1)", OnIntegers},
    {"div", "$r is $0 div $1", ByPositive},
    {"mod", "$r is $0 mod $1", ByPositive},
    {"pow", "$r is $0 ^ $1", ByPositive},
});

Idiom ReadIdiom(std::string_view pattern) {
  using enum Idiom::Kind;
  constexpr std::string_view kIs = "$r is ";
  const auto has = [&](std::string_view part) {
    return pattern.find(part) != std::string_view::npos;
  };
  if (pattern.empty()) return {};
  if (pattern.starts_with(kIs)) return {kArithmetic, pattern.substr(kIs.size())};
  if (has("$r")) return {kGoal, pattern};
  return {has(" =:= ") || has(" < ") ? kComparison : kTest, pattern};
}

}  // namespace

Idiom FindIdiom(const TypedTerm& call) {
  const std::string_view builtin = BuiltinOf(call.term);
  if (builtin.empty()) return {};
  for (const Shortcut& shortcut : kShortcuts) {
    if (shortcut.builtin == builtin && shortcut.applies(call)) return ReadIdiom(shortcut.pattern);
  }
  return ReadIdiom(call.term.function()->builtin().prolog);
}

std::string AllPatterns() {
  std::string patterns;
  for (const Shortcut& shortcut : kShortcuts) patterns += fmt::format("{} ", shortcut.pattern);
  for (const FunctionPtr& row : Builtins()) patterns += fmt::format("{} ", row->builtin().prolog);
  return patterns;
}

}  // namespace levin::exports::prolog
