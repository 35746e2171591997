#include "tools/levin/export/python/ordering.h"

#include <algorithm>
#include <vector>

#include "interpreter/rewrite.h"
#include "tools/levin/export/python/idioms.h"
#include "tools/levin/export/syntax.h"

namespace levin::exports::python {
namespace {

// Whether a part of `term` may become a statement, which runs before all of its expression.
bool MayWriteStatements(const Term& term) {
  if (IsLet(term) || FindLoop(BuiltinOf(term)) != nullptr) return true;
  return term.kind() != Term::Kind::kLambda &&
         std::ranges::any_of(term.children(), MayWriteStatements);
}

// The body of a let that binds argument number `place` of `call`.
Term WithVariableAt(const Term& call, size_t place) {
  std::vector<Term> arguments;
  for (const Term& argument : call.children()) arguments.push_back(Shift(argument, 1));
  arguments[place] = Term::Variable(0);
  return call.WithChildren(std::move(arguments));
}

}  // namespace

Term Ordering::Secure(const Term& term) {
  if (!MayNotEnd(term)) return term;
  return Transform(term, [&](const Term& node) { return SecureCall(node); });
}

Term Ordering::SecureCall(const Term& call) {
  if (IsLet(call) || (call.kind() == Term::Kind::kCall && call.function()->is_lazy())) return call;
  const std::span<const Term> arguments = call.children();
  const auto failing = std::ranges::find_if(arguments, [](const Term& argument) {
    return argument.kind() != Term::Kind::kLambda && !CannotFail(argument);
  });
  if (failing == arguments.end()) return call;
  const bool reorders = ReordersArguments(BuiltinOf(call));
  const bool is_overtaken = std::any_of(failing + 1, arguments.end(), [&](const Term& later) {
    return (reorders || MayWriteStatements(later)) && MayNotEnd(later);
  });
  if (!is_overtaken) return call;
  const Term rest = SecureCall(WithVariableAt(call, failing - arguments.begin()));
  return Term::Apply(Term::Lambda(1, rest), {*failing});
}

bool Ordering::MayNotEnd(const Term& term) {
  return NodeMayNotEnd(term) ||
         std::ranges::any_of(term.children(), [&](const Term& child) { return MayNotEnd(child); });
}

bool Ordering::NodeMayNotEnd(const Term& node) {
  if (node.kind() == Term::Kind::kRecurse) return true;
  if (node.kind() == Term::Kind::kApply) return !IsLet(node);
  if (node.kind() != Term::Kind::kCall) return false;
  const Function& function = *node.function();
  if (function.is_defined()) {
    if (!may_not_end_.contains(function.id())) {
      const bool answer = MayNotEnd(function.code());
      may_not_end_.emplace(function.id(), answer);
    }
    return may_not_end_.at(function.id());
  }
  const bool calls_unknown = function.arity() > 0 &&
                             function.type().parameters()[0].is_function() &&
                             node.children()[0].kind() != Term::Kind::kLambda;
  return function.builtin_name() == "until" || calls_unknown || BuiltinOf(node) == "unfold" ||
         BuiltinOf(node) == "analist";
}

}  // namespace levin::exports::python
