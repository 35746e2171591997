// Programs and values as text, so that a test case is one line.
#pragma once

#include <string>
#include <string_view>

#include "interpreter/errors.h"
#include "interpreter/evaluator.h"
#include "interpreter/inference.h"
#include "interpreter/parser.h"
#include "interpreter/printer.h"

namespace levin {

inline std::string Spell(Value value, Type type) {
  return value.failed() ? "fails: " + std::string(Describe(value.failure()))
                        : Print(Term::Quote(value, Ground(type)), Scope());
}

// The value of a closed expression, or "fails: " and why.
inline std::string ValueOf(std::string_view expression, const Scope& scope = {}) {
  const Term term = Parse(expression, scope);
  const Type type = InferType(term);
  return Spell(Evaluator(term).Run(std::span<const Value>()), type);
}

inline FunctionPtr DefineIn(Scope& scope, const std::string& name, std::string_view code) {
  FunctionPtr function = Function::Define(Parse(code, scope, {.self = name}));
  scope.Bind(name, function);
  return function;
}

template <typename Action>
std::string RefusalOf(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace levin
