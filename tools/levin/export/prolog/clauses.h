// Turns one function into a clause, and each of its lambdas into an invented predicate.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tools/levin/export/module.h"
#include "tools/levin/export/names.h"
#include "tools/levin/export/prelude.h"

namespace levin::exports::prolog {

// What the predicates of one module share.
struct Context {
  const Module& module;
  // One for each of the module's routines.
  std::span<const std::string> predicates;
  NameTable& names;
  Prelude& prelude;
};

// The clauses for `function`, whose last argument is the result, with an empty line after each.
std::string Define(const Function& function, const Context& context);

// UTF-8 text as an atom, quoted if it must be.
std::string Atom(std::string_view text);

// The first of `names`, capitalised, that is not among `taken`, to which it is added.
std::string ClaimVariable(std::string_view names, std::vector<std::string>& taken);

}  // namespace levin::exports::prolog
