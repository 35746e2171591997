#include "tools/levin/query/callable.h"

#include <boost/json/value.hpp>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "fmt/core.h"
#include "interpreter/errors.h"
#include "interpreter/inference.h"
#include "interpreter/parser.h"
#include "tools/levin/query/present.h"

namespace levin {
namespace {

using JsonColumn = std::vector<const boost::json::value*>;

// Makes types that have a tuple or a record wherever another type does, but with the fields that
// some values have there. The rest is left open.
class Outliner {
 public:
  Type OfCall(Type function, const boost::json::array& arguments) {
    if (function.parameters().size() != arguments.size()) return function;
    std::vector<Type> parameters;
    for (const Type parameter : function.parameters())
      parameters.push_back(Outline(parameter, {&arguments[parameters.size()]}));
    return Type::Function(std::move(parameters), Type::Variable(variables_++));
  }

 private:
  Type Outline(Type type, const JsonColumn& values) {
    if (type.is_optional()) return Type::Optional(Outline(type.arguments()[0], values));
    if (type.is_record() && !type.is_named()) return OutlineRecord(type, values);
    std::vector<JsonColumn> parts(type.is_list() ? 1 : 0);
    for (const boost::json::value* value : values) {
      for (size_t i = 0; value->is_array() && i < value->get_array().size(); ++i) {
        const size_t part = type.is_list() ? 0 : i;
        (part < parts.size() ? parts[part] : parts.emplace_back()).push_back(&value->at(i));
      }
    }
    if (type.is_list()) return Type::List(Outline(type.element(), parts[0]));
    if (type.kind() != Type::Kind::kTuple || parts.size() < 2) return Type::Variable(variables_++);
    std::vector<Type> fields(type.arguments().begin(), type.arguments().end());
    fields.resize(parts.size());
    for (size_t i = 0; i < parts.size(); ++i) fields[i] = Outline(fields[i], parts[i]);
    return Type::Tuple(std::move(fields));
  }

  Type OutlineRecord(Type type, const JsonColumn& values) {
    std::map<std::string, std::pair<Type, JsonColumn>> members;
    for (size_t i = 0; i < type.labels().size(); ++i)
      members[type.labels()[i]].first = type.fields()[i];
    for (const boost::json::value* value : values) {
      if (!value->is_object()) continue;
      for (const auto& member : value->get_object())
        members[member.key()].second.push_back(&member.value());
    }
    std::vector<std::pair<std::string, Type>> fields;
    fields.reserve(members.size());
    for (const auto& [label, member] : members)
      fields.emplace_back(label, Outline(member.first, member.second));
    return Type::Record(std::move(fields));
  }

  uint32_t variables_ = 0;
};

TypedProgram ReadProgramAs(std::string_view text, const Snapshot& snapshot,
                           std::optional<Type> wanted) {
  const std::optional<Scope> present = ScopeForText(snapshot, text);
  Term term = Parse(text, present ? *present : snapshot.scope(), {.type = wanted});
  const Type type = InferType(term, wanted);
  // An evaluator passes arguments only to a lambda, and this term computes its function.
  if (type.is_function() && term.kind() != Term::Kind::kLambda) {
    const auto arity = static_cast<uint32_t>(type.parameters().size());
    std::vector<Term> parameters;
    for (uint32_t i = arity; i > 0; --i) parameters.push_back(Term::Variable(i - 1));
    term = Term::Lambda(arity, Term::Apply(term, std::move(parameters)));
  }
  return {term, type, std::string(text)};
}

// A type that a problem declares for itself has no name outside it, but its solution has the type.
// Any `arguments` must fit too.
std::optional<TypedProgram> ReadOverDeclaredType(const Snapshot& snapshot, std::string_view text,
                                                 const boost::json::array* arguments) {
  absl::flat_hash_set<Type> tried;
  for (const LibraryEntry& entry : snapshot.library().entries()) {
    const Type type = entry.function->type();
    if (!Holds(type, [](Type part) { return part.is_named(); }) || !tried.insert(type).second)
      continue;
    try {
      TypedProgram program = ReadProgramAs(text, snapshot, type);
      if (arguments != nullptr) ReadArguments(*arguments, program.type);
      return program;
    } catch (const InputError&) {
      continue;
    }
  }
  return std::nullopt;
}

}  // namespace

void RefuseUnknownWord(std::string_view word) {
  throw InputError(fmt::format("no problem or function is called \"{}\"", word));
}

TypedProgram ReadProgram(const Snapshot& snapshot, std::string_view text) try {
  return ReadProgramAs(text, snapshot, std::nullopt);
} catch (const InputError&) {
  if (auto program = ReadOverDeclaredType(snapshot, text, nullptr)) return *std::move(program);
  throw;
}

TypedProgram ResolveProgram(const Snapshot& snapshot, std::string_view word) {
  if (const ProblemView* view = FindByIdOrName(snapshot, word)) {
    if (const FunctionPtr pin = snapshot.catalogue->PinOf(view->id()))
      return {pin->code(), pin->type(), ""};
    if (view->status == Status::kInvalid) throw InputError(view->problem->error);
    if (view->program() == nullptr) throw EvaluationError(fmt::format("{} is unsolved", word));
    return {*view->program(), view->task().type, ""};
  }
  if (IsValidName(word) && snapshot.scope().Find(word) == nullptr) RefuseUnknownWord(word);
  return ReadProgram(snapshot, word);
}

Callable::Callable(const Snapshot& snapshot, TypedProgram program, int64_t step_limit)
    : snapshot_(snapshot),
      program_(std::move(program)),
      step_limit_(step_limit),
      evaluator_(program_.term, step_limit) {}

TypedProgram Callable::FitTo(const boost::json::array& arguments) const {
  // A field that the program has no use for need not have the type that it had in the examples.
  if (program_.text.empty()) return {program_.term, InferType(program_.term), ""};
  if (auto program = ReadOverDeclaredType(snapshot_, program_.text, &arguments))
    return *std::move(program);
  // A program's text names only the fields that it uses.
  try {
    return ReadProgramAs(program_.text, snapshot_, Outliner().OfCall(program_.type, arguments));
  } catch (const InputError&) {
    return program_;
  }
}

Callable::Result Callable::Call(const boost::json::array& arguments) {
  Evaluator* evaluator = &evaluator_;
  try {
    arguments_ = ReadArguments(arguments, program_.type);
  } catch (const InputError&) {
    if (program_.text.empty() && !Holds(program_.type, Type::Kind::kRecord)) throw;
    const TypedProgram fitted = FitTo(arguments);
    arguments_ = ReadArguments(arguments, fitted.type);
    evaluator = &fitted_.emplace(fitted.term, step_limit_);
  }
  const Value value = evaluator->Run(arguments_.values);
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
