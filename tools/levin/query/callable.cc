#include "tools/levin/query/callable.h"

#include <string>

#include "fmt/core.h"
#include "interpreter/errors.h"
#include "interpreter/inference.h"
#include "interpreter/parser.h"
#include "tools/levin/query/present.h"

namespace levin {

void RefuseUnknownWord(std::string_view word) {
  throw InputError(fmt::format("no problem or function is called \"{}\"", word));
}

TypedProgram ReadProgram(std::string_view text, const Scope& scope) {
  Term term = Parse(text, scope);
  const Type type = InferType(term);
  // An evaluator passes arguments only to a lambda, and this term computes its function.
  if (type.is_function() && term.kind() != Term::Kind::kLambda) {
    const auto arity = static_cast<uint32_t>(type.parameters().size());
    std::vector<Term> parameters;
    for (uint32_t i = arity; i > 0; --i) parameters.push_back(Term::Variable(i - 1));
    term = Term::Lambda(arity, Term::Apply(term, std::move(parameters)));
  }
  return {term, type};
}

TypedProgram ResolveProgram(const Snapshot& snapshot, std::string_view word) {
  if (const ProblemView* view = FindByIdOrName(snapshot, word)) {
    if (const FunctionPtr pin = snapshot.catalogue->PinOf(view->id()))
      return {pin->code(), pin->type()};
    if (view->status == Status::kInvalid) throw InputError(view->problem->error);
    if (view->program() == nullptr) throw EvaluationError(fmt::format("{} is unsolved", word));
    return {*view->program(), view->task().type};
  }
  if (IsValidName(word) && snapshot.scope().Find(word) == nullptr) RefuseUnknownWord(word);
  return ReadProgram(word, snapshot.scope());
}

Callable::Result Callable::Call(const boost::json::array& arguments) {
  try {
    arguments_ = ReadArguments(arguments, type_);
  } catch (const InputError&) {
    // A field that the program has no use for need not have the type that it had in the examples.
    if (!Holds(type_, Type::Kind::kRecord)) throw;
    arguments_ = ReadArguments(arguments, InferType(term_));
  }
  const Value value = evaluator_.Run(arguments_.values);
  if (value.failed()) throw EvaluationError(std::string(Describe(value.failure())));
  return {value, arguments_.result};
}

}  // namespace levin
