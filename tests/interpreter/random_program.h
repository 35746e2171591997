#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "interpreter/builtins.h"
#include "interpreter/hash.h"
#include "interpreter/random_data.h"
#include "interpreter/term.h"

namespace levin {

// Makes seeded, well-typed programs over every built-in, or over the given functions.
class ProgramGenerator {
 public:
  explicit ProgramGenerator(uint64_t seed, std::span<const FunctionPtr> functions = Builtins())
      : random_(seed), functions_(functions.begin(), functions.end()) {}

  Type DataType() {
    static const std::vector<Type> types = {
        Type::Int(),
        Type::Int(),
        ParseType("[int]"),
        ParseType("[int]"),
        Type::Bool(),
        Type::Char(),
        Type::Str(),
        ParseType("[str]"),
        ParseType("[[int]]"),
        ParseType("(int, str)"),
        ParseType("[(int, bool)]"),
        Type::Decimal(),
        ParseType("str?"),
        ParseType("[{id: int, \"a b\": (int, decimal)?}]"),
        ParseType("{name: str}"),
        ParseType("tree where tree = | leaf | node(tree, int, tree)")};
    return types[random_.Below(types.size())];
  }

  Type ProgramType() {
    std::vector<Type> parameters(1 + random_.Below(2));
    for (Type& parameter : parameters) parameter = DataType();
    return Type::Function(parameters, DataType());
  }

  // A closed term of `type`, which has no variables; a lambda if that is a function.
  Term Program(Type type, int depth = 4) {
    if (type.is_function()) {
      const auto parameters = type.parameters();
      variables_.insert(variables_.end(), parameters.begin(), parameters.end());
      Term body = Program(type.result(), depth);
      variables_.resize(variables_.size() - parameters.size());
      return Term::Lambda(parameters.size(), std::move(body));
    }
    for (int tries = 0; depth > 0 && tries < 12; ++tries) {
      if (auto call = TryCall(functions_[random_.Below(functions_.size())], type, depth))
        return *call;
    }
    return Leaf(type);
  }

  std::vector<Datum> Arguments(Type type) {
    std::vector<Datum> arguments;
    for (const Type parameter : type.parameters())
      arguments.push_back(RandomDatum(parameter, random_));
    return arguments;
  }

 private:
  using Binding = std::vector<std::optional<Type>>;

  Term Leaf(Type type) {
    for (size_t tries = 0; tries < 2 * variables_.size(); ++tries) {
      const size_t index = random_.Below(variables_.size());
      if (variables_[variables_.size() - 1 - index] == type) return Term::Variable(index);
    }
    if (type == Type::Int() && random_.Below(5) == 0)
      return Term::Int(-static_cast<int64_t>(random_.Below(9)));
    return Term::Quote(RandomDatum(type, random_).value(), type);
  }

  std::optional<Term> TryCall(const FunctionPtr& function, Type type, int depth) {
    if (function->kind() == Function::Kind::kGet) {
      return Term::Call(Function::Get(1), {Program(Type::Tuple({DataType(), type}), depth - 1)});
    }
    // `fail` fits everywhere, and would hide most other results.
    if (function->builtin_name() == "fail" && random_.Below(8) != 0) return std::nullopt;
    Binding binding(function->type().variable_count());
    if (!Match(function->type().result(), type, binding)) return std::nullopt;
    // Data has one null, so an optional cannot hold another.
    const auto is_twice_optional = [](Type part) {
      return part.is_optional() && part.element().is_optional();
    };
    const Type instance = Fill(function->type(), binding);
    if (Holds(instance, is_twice_optional)) return std::nullopt;
    std::vector<Term> arguments;
    for (const Type parameter : instance.parameters().first(function->arity()))
      arguments.push_back(Program(parameter, depth - 1 - static_cast<int>(random_.Below(2))));
    return Term::Call(function, std::move(arguments));
  }

  static bool Match(Type pattern, Type type, Binding& binding) {
    if (pattern.kind() == Type::Kind::kVariable) {
      auto& bound = binding[pattern.variable()];
      bound = bound.value_or(type);
      return bound == type;
    }
    return pattern.constructor() == type.constructor() &&
           std::ranges::equal(pattern.arguments(), type.arguments(),
                              [&](Type a, Type b) { return Match(a, b, binding); });
  }

  Type Fill(Type pattern, Binding& binding) {
    if (pattern.kind() == Type::Kind::kVariable) {
      auto& bound = binding[pattern.variable()];
      if (!bound) bound = DataType();
      return *bound;
    }
    std::vector<Type> arguments;
    for (const Type argument : pattern.arguments()) arguments.push_back(Fill(argument, binding));
    return pattern.WithArguments(arguments);
  }

  Random random_;
  std::vector<FunctionPtr> functions_;
  std::vector<Type> variables_;
};

}  // namespace levin
