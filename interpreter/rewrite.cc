#include "interpreter/rewrite.h"

#include <algorithm>

#include "interpreter/builtins.h"
#include "interpreter/evaluator.h"
#include "interpreter/function.h"

namespace levin {
namespace {

// Puts change(index, parameters bound on the way down) in place of each variable that is free.
template <typename Change>
Term ChangeFreeVariables(const Term& term, uint32_t bound, const Change& change) {
  if (term.free_variables() <= bound) return term;
  if (term.kind() == Term::Kind::kVariable) return change(term.index(), bound);
  if (term.kind() == Term::Kind::kLambda) bound += term.arity();
  std::vector<Term> children;
  for (const Term& child : term.children())
    children.push_back(ChangeFreeVariables(child, bound, change));
  return term.WithChildren(std::move(children));
}

// Whether every evaluation of `term` that gives a value evaluates the variable `index`.
bool AlwaysEvaluates(const Term& term, uint32_t index) {
  if (term.kind() == Term::Kind::kVariable) return term.index() == index;
  if (term.kind() == Term::Kind::kLambda) return false;
  const auto evaluates = [&](const Term& child) { return AlwaysEvaluates(child, index); };
  const std::span<const Term> children = term.children();
  if (term.kind() != Term::Kind::kCall || !term.function()->is_lazy()) {
    return std::ranges::any_of(children, evaluates);
  }
  return evaluates(children[0]) ||
         (children.size() == 3 && evaluates(children[1]) && evaluates(children[2]));
}

// Whether calling the function value `term` cannot fail.
bool IsSafeToCall(const Term& term) {
  return term.kind() == Term::Kind::kLambda && CannotFail(term.body());
}

}  // namespace

Term Transform(const Term& term, absl::FunctionRef<Term(const Term&)> change) {
  std::vector<Term> children;
  children.reserve(term.children().size());
  for (const Term& child : term.children()) children.push_back(Transform(child, change));
  return change(term.WithChildren(std::move(children)));
}

Term Shift(const Term& term, int by, uint32_t cutoff) {
  if (by == 0) return term;
  return ChangeFreeVariables(term, cutoff,
                             [&](uint32_t index, uint32_t) { return Term::Variable(index + by); });
}

Term Substitute(const Term& body, std::span<const Term> arguments) {
  const auto arity = static_cast<uint32_t>(arguments.size());
  return ChangeFreeVariables(body, 0, [&](uint32_t index, uint32_t bound) {
    if (index - bound >= arity) return Term::Variable(index - arity);
    return Shift(arguments[arity - 1 - (index - bound)], static_cast<int>(bound));
  });
}

bool CannotFail(const Term& term) {
  switch (term.kind()) {
    case Term::Kind::kVariable:
    case Term::Kind::kLiteral:
    case Term::Kind::kLambda:
      return true;
    case Term::Kind::kCall:
      break;
    default:
      return false;
  }
  const Function& function = *term.function();
  if (function.is_defined() && function.type().is_data()) return EvaluateConstant(term).has_value();
  if (function.is_defined()) {
    if (function.arity() == 0 ? !CannotFail(function.code()) : !IsSafeToCall(function.code()))
      return false;
  } else if (function.builtin().partial) {
    return false;
  }
  for (size_t i = 0; i < term.children().size(); ++i) {
    const Term& argument = term.children()[i];
    const bool is_called = function.type().parameters()[i].is_function();
    if (is_called ? !IsSafeToCall(argument) : !CannotFail(argument)) return false;
  }
  return true;
}

Term Reduce(const Term& function, std::span<const Term> arguments) {
  // Copying a long argument many times over would make nested calls grow exponentially.
  constexpr size_t kMostCopiedNodes = 24;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto index = static_cast<uint32_t>(arguments.size() - 1 - i);
    const size_t uses = CountUses(function.body(), index);
    const bool too_long = uses > 1 && (uses - 1) * (arguments[i].size() - 1) > kMostCopiedNodes;
    if (too_long || !(CannotFail(arguments[i]) || AlwaysEvaluates(function.body(), index))) {
      return Term::Apply(function, {arguments.begin(), arguments.end()});
    }
  }
  const Term body = Substitute(function.body(), arguments);
  const auto is_lambda = [](const Term& argument) {
    return argument.kind() == Term::Kind::kLambda;
  };
  return std::ranges::any_of(arguments, is_lambda) ? ReduceRedexes(body) : body;
}

Term ReduceRedexes(const Term& term) {
  return Transform(term, [](const Term& node) {
    const bool is_redex =
        node.kind() == Term::Kind::kApply && node.children().front().kind() == Term::Kind::kLambda;
    return is_redex ? Reduce(node.children().front(), node.children().subspan(1)) : node;
  });
}

Term Inline(const Term& term, absl::FunctionRef<bool(const Function&)> chosen) {
  return Transform(term, [&](const Term& node) {
    if (node.kind() != Term::Kind::kCall) return node;
    const Function& function = *node.function();
    if (!function.is_defined() || !chosen(function) ||
        Contains(function.code(), Term::Kind::kRecurse))
      return node;
    const Term code = Inline(function.code(), chosen);
    return function.arity() == 0 ? code : Reduce(code, node.children());
  });
}

}  // namespace levin
