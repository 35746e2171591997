#include "scheduler/search/joint/parts.h"

#include <algorithm>
#include <vector>

#include "interpreter/function.h"
#include "interpreter/rewrite.h"
#include "scheduler/search/sequence.h"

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

bool IsCallOf(const Term& term, std::string_view builtin) {
  return term.kind() == Term::Kind::kCall && term.function()->builtin_name() == builtin;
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

std::optional<Term> Listing(const FunctionPtr& function) {
  if (!function->loops() || function->arity() != 1 ||
      !std::ranges::equal(function->type().parameters(), std::array{Type::Int()}))
    return std::nullopt;
  if (function->type().result() == Type::Bool()) {
    return Term::Lambda(1, search::CallOf("nth-where", {Term::Reference(function), Term::Int(1),
                                                        Term::Variable(0)}));
  }
  const Term count = Inline(function->code(), [](const Function& callee) {
                       return callee.type().result().is_list();
                     }).body();
  if (!IsCallOf(count, "count") || !IsCallOf(count.children()[1], "map")) return std::nullopt;
  const std::span<const Term> map = count.children()[1].children();
  if (map[0].kind() != Term::Kind::kLambda) return std::nullopt;
  const Term test =
      search::CallOf("=", {At(Shift(map[0], 1), Term::Variable(0)), Shift(count.children()[0], 1)});
  return Term::Lambda(1, search::CallOf("filter", {Term::Lambda(1, test), map[1]}));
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
