#include "tools/levin/query/callable.h"

#include <algorithm>
#include <boost/json/value.hpp>
#include <string>

#include "fmt/core.h"
#include "interpreter/errors.h"
#include "interpreter/inference.h"
#include "interpreter/parser.h"
#include "tools/levin/query/present.h"

namespace levin {
namespace {

// A type that has a tuple, of the size in `json`, wherever `type` has one, and leaves the rest
// open.
Type ShapeOfTuples(Type type, const boost::json::value& json, uint32_t& variables) {
  const boost::json::array* items = json.if_array();
  const bool is_tuple = type.kind() == Type::Kind::kTuple;
  if (type.is_optional())
    return Type::Optional(ShapeOfTuples(type.arguments()[0], json, variables));
  if (items == nullptr || items->empty() || !(is_tuple || type.is_list()))
    return Type::Variable(variables++);
  if (!is_tuple) {
    const auto* fullest = std::ranges::max_element(*items, {}, [](const boost::json::value& item) {
      return item.is_array() ? item.get_array().size() : 0;
    });
    return Type::List(ShapeOfTuples(type.element(), *fullest, variables));
  }
  std::vector<Type> fields;
  for (const boost::json::value& item : *items) {
    const bool known = fields.size() < type.arguments().size();
    fields.push_back(
        ShapeOfTuples(known ? type.arguments()[fields.size()] : Type(), item, variables));
  }
  return Type::Tuple(std::move(fields));
}

Type TupleSizes(Type function, const boost::json::array& arguments) {
  if (function.parameters().size() != arguments.size()) return function;
  uint32_t variables = 1;
  std::vector<Type> parameters;
  for (const Type parameter : function.parameters())
    parameters.push_back(ShapeOfTuples(parameter, arguments[parameters.size()], variables));
  return Type::Function(std::move(parameters), Type::Variable(0));
}

}  // namespace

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
  return {.term = term, .type = type, .inferred = true};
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
    // A field that the program has no use for need not have the type that it had in the examples,
    // and a program's text does not say how many fields follow the last that it gets.
    if (!Holds(type_, Type::Kind::kRecord) && !inferred_) throw;
    const Type type = InferType(term_);
    arguments_ =
        ReadArguments(arguments, TryInferType(term_, TupleSizes(type, arguments)).value_or(type));
  }
  const Value value = evaluator_.Run(arguments_.values);
  if (value.failed()) throw EvaluationError(std::string(Describe(value.failure())));
  return {value, arguments_.result};
}

void AppendResult(const Callable::Result& result, std::string& text) {
  JsonWriter writer(text);
  writer.Open('{');
  writer.Key("value");
  WriteJson(result.value, result.type, writer);
  writer.Close('}');
}

}  // namespace levin
