#include "scheduler/search/joint/parts.h"

#include <algorithm>
#include <vector>

#include "interpreter/function.h"
#include "interpreter/rewrite.h"

namespace levin {
namespace {

// A smaller term is found as quickly as a call of it.
constexpr uint32_t kSmallestPart = 4;
constexpr uint32_t kMostPartVariables = 2;

void VisitPartsBelow(const Term& term, absl::FunctionRef<void(const Term&)> visit) {
  for (const Term& child : term.children()) {
    if (child.size() < kSmallestPart) continue;
    VisitPartsBelow(child, visit);
    if (child.kind() != Term::Kind::kCall || Contains(child, Term::Kind::kRecurse)) continue;
    std::vector<Term> renamed(child.free_variables(), Term::Variable(0));
    uint32_t arity = 0;
    for (uint32_t index = 0; index < renamed.size(); ++index) {
      if (Uses(child, index)) renamed[renamed.size() - 1 - index] = Term::Variable(arity++);
    }
    if (arity > 0 && arity <= kMostPartVariables)
      visit(Term::Lambda(arity, Substitute(child, renamed)));
  }
}

void AddCallees(const Term& term, std::vector<FunctionPtr>& all) {
  for (const FunctionPtr& callee : Callees(term)) {
    if (std::ranges::count(all, callee->id(), &Function::id) != 0) continue;
    AddCallees(callee->code(), all);
    all.push_back(callee);
  }
}

}  // namespace

void ForEachPart(const Term& program, absl::FunctionRef<void(const Term& part)> visit) {
  VisitPartsBelow(program.body(), visit);
}

std::vector<FunctionPtr> AllCallees(const Term& term) {
  std::vector<FunctionPtr> all;
  AddCallees(term, all);
  return all;
}

Term At(const Term& function, Term argument) {
  // Writing the argument out twice would be longer, and would hide the function from later
  // searches.
  if (argument.size() > 1 && CountUses(function.body(), 0) > 1)
    return Term::Apply(function, {std::move(argument)});
  return Reduce(function, {{std::move(argument)}});
}

}  // namespace levin
