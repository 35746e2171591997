#include "scheduler/search/idioms.h"

#include <algorithm>
#include <array>

#include "interpreter/behaviour.h"
#include "interpreter/parser.h"
#include "interpreter/rewrite.h"
#include "scheduler/judge/prices.h"

namespace levin::search {
namespace {

const std::array<FunctionPtr, 2>& Idioms() {
  const auto define = [](std::string_view code) { return Function::Define(Parse(code, Scope())); };
  static const std::array idioms = {
      define("(lambda (p xs) (fold (lambda (x ys) (if (p x) (cons x ys) ys)) nil xs))"),
      define("(lambda (p xs) (paralist (lambda (x ys zs) (if (p x) (cons x zs) zs)) xs nil))")};
  return idioms;
}

bool CanSpell(const Vocabulary& vocabulary, const Term& term) {
  const auto can_spell = [&](const Term& child) { return CanSpell(vocabulary, child); };
  return (term.kind() != Term::Kind::kCall ||
          std::ranges::count(vocabulary.functions, term.function(),
                             &Vocabulary::PricedFunction::function) != 0) &&
         std::ranges::all_of(term.children(), can_spell);
}

}  // namespace

Vocabulary WithIdioms(Vocabulary vocabulary) {
  for (const FunctionPtr& idiom : Idioms()) {
    const auto has_role = [&](const Vocabulary::PricedFunction& priced) {
      const std::optional<Role> role = RoleOf(priced.function);
      return role && role->builtin->builtin_name() == "filter";
    };
    if (!CanSpell(vocabulary, idiom->code()) || std::ranges::any_of(vocabulary.functions, has_role))
      continue;
    // The arguments pay for themselves, and the test for its own variable.
    const double bits = PriceList(vocabulary).Bits(idiom->code()) - (3 * vocabulary.variable_bits);
    vocabulary.functions.push_back({idiom, bits});
  }
  return vocabulary;
}

Term SpellIdioms(const Term& term) {
  return Inline(term, [](const Function& function) {
    return std::ranges::count(Idioms(), function.id(), &Function::id) != 0;
  });
}

}  // namespace levin::search
