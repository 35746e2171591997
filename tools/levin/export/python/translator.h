// Turns the terms of one function into Python expressions and statements.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "interpreter/function.h"
#include "interpreter/inference.h"
#include "tools/levin/export/names.h"
#include "tools/levin/export/prelude.h"
#include "tools/levin/export/python/expression.h"
#include "tools/levin/export/python/idioms.h"
#include "tools/levin/export/python/ordering.h"

namespace levin::exports::python {

// What the functions of one module share.
struct Context {
  const NameTable& names;
  Prelude& prelude;
  Ordering& ordering;
  // The name of a defined function, as it is written for arguments and a result of that type.
  absl::FunctionRef<std::string(const Function&, Type)> name_of;
};

struct Definition {
  std::string text;
  // Whether it calls itself, other than by looping.
  bool recurses = false;
};

class Translator {
 public:
  struct Heading {
    std::string name;
    // Empty if there is none.
    std::string_view description;
    // Whether to turn the lists that a caller gives for tuples into tuples.
    bool converts_tuples = false;
  };

  // `code` takes `arity` parameters: those of its lambda, or none.
  static Definition Define(const TypedTerm& code, size_t arity, const Heading& heading,
                           const Context& context);

 private:
  class Block;

  Translator(const Context& context, std::string self)
      : context_(context), self_(std::move(self)) {}

  // statements.cc
  void WriteHeading(std::span<const Type> parameters, Type result, const Heading& heading);
  void Return(const TypedTerm& term);
  void ReturnChoice(const TypedTerm& choice);
  bool TryWhileLoop(const TypedTerm& body);
  std::optional<Expression> TryForLoop(const TypedTerm& call);
  void Update(const std::string& variable, const TypedTerm& value);
  void Bind(const TypedTerm& let);
  Expression AsTuples(const Expression& value, Type type);
  std::string Annotation(Type type);
  void Write(std::string_view before, std::string_view expression = {},
             std::string_view after = {});

  // translator.cc
  Expression Translate(const TypedTerm& term);
  std::vector<Expression> TranslateAll(std::span<const TypedTerm> terms);
  Expression Condition(const TypedTerm& term, bool truth);
  Expression Branch(const TypedTerm& term, const Term& condition, bool truth);
  Expression Negation(const TypedTerm& term);
  Expression Builtin(const TypedTerm& call);
  Expression Labelled(const TypedTerm& call);
  Expression OrderOf(Type type);
  Expression Say(std::string_view pattern, const TypedTerm& call);
  Expression Splice(const TypedTerm& function, std::span<const std::string> names,
                    bool as_condition);
  Expression Sequence(const TypedTerm& list);
  Expression Lambda(const TypedTerm& lambda);
  Expression Apply(const TypedTerm& application);
  Expression Invoke(std::string_view function, std::span<const TypedTerm> arguments);
  std::string Claim(std::string_view names);

  const Context& context_;
  std::string self_;
  Definition definition_;
  // The names of the variables in scope, outermost first, and all the names that are in use.
  std::vector<std::string> variables_;
  std::vector<std::string> claimed_;
  Facts facts_;
  int indent_ = 0;
  // Whether the expression in hand is evaluated exactly once with its statement, so that it may put
  // statements of its own before that.
  bool may_write_ = true;
};

// Undoes, when it ends, every change to the variables, the facts and the place of writing.
class Translator::Block {
 public:
  enum class Kind : uint8_t { kStatements, kIndented, kExpression };

  Block(Translator& translator, Kind kind);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block();

 private:
  Translator& translator_;
  Kind kind_;
  size_t variables_;
  size_t claimed_;
  Facts facts_;
  int indent_;
  bool may_write_;
};

}  // namespace levin::exports::python
