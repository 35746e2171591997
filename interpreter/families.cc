// The functions that a type brings with it: its constructors, fields, case analysis and fold.
#include <algorithm>

#include "interpreter/builtins.h"
#include "interpreter/builtins/tables.h"
#include "interpreter/function.h"
#include "interpreter/hash.h"
#include "interpreter/rewrite.h"

namespace levin {
namespace {

std::vector<Type> FirstVariables(size_t count) {
  std::vector<Type> variables;
  variables.reserve(count);
  for (uint32_t i = 0; i < count; ++i) variables.push_back(Type::Variable(i));
  return variables;
}

Type Generalised(Type type) { return type.WithArguments(FirstVariables(type.arguments().size())); }

Type WithInPlaceOf(Type replacement, Type named, Type type) {
  if (type == named) return replacement;
  std::vector<Type> arguments;
  for (const Type inner : type.arguments())
    arguments.push_back(WithInPlaceOf(replacement, named, inner));
  return type.WithArguments(std::move(arguments));
}

// The type of a case analysis whose functions get `within` for each value of `subject` in a field.
Type AnalysisType(Type subject, Type within) {
  const Type result = Type::Variable(0);
  std::vector<Type> parameters{subject};
  for (size_t variant = 0; variant < subject.variant_count(); ++variant) {
    std::vector<Type> fields;
    for (const Type field : subject.fields(variant))
      fields.push_back(WithInPlaceOf(within, subject, field));
    parameters.push_back(Type::Function(std::move(fields), result));
  }
  return Type::Function(std::move(parameters), result);
}

// Within a fold over `subject`, `value` with each such value in it folded. `bound` counts the
// variables that have come into scope after the fold's own parameters.
Term Folded(const Term& value, Type type, Type subject, int bound) {
  if (type == subject) {
    std::vector<Term> arguments = Term::Parameters(1 + subject.variant_count());
    for (Term& argument : arguments) argument = Shift(argument, bound);
    arguments[0] = value;
    return Term::Recurse(std::move(arguments));
  }
  if (WithInPlaceOf(Type(), subject, type) == type) return value;
  if (type.is_list() || type.is_optional()) {
    const Term each = Folded(Term::Variable(0), type.element(), subject, bound + 1);
    return Term::Call(FindBuiltin(type.is_list() ? "map" : "map-some"),
                      {Term::Lambda(1, each), value});
  }
  std::vector<Term> fields;
  for (const Type field : type.fields()) {
    const Term part = Term::Call(Function::Field(type, fields.size()), {value});
    fields.push_back(Folded(part, field, subject, bound));
  }
  return Term::Call(Function::Constructor(type), std::move(fields));
}

Term FoldByRecursion(Type subject) {
  const auto arity = static_cast<uint32_t>(1 + subject.variant_count());
  std::vector<Term> arguments = Term::Parameters(arity);
  for (size_t variant = 0; variant < subject.variant_count(); ++variant) {
    const std::span<const Type> types = subject.fields(variant);
    if (types.empty()) continue;
    const int bound = subject.is_union() ? static_cast<int>(types.size()) : 0;
    std::vector<Term> fields = Term::Parameters(types.size());
    for (size_t i = 0; i < types.size(); ++i) {
      if (subject.is_record()) fields[i] = Term::Call(Function::Field(subject, i), {arguments[0]});
      fields[i] = Folded(fields[i], types[i], subject, bound);
    }
    const Term call = Term::Apply(Shift(arguments[1 + variant], bound), std::move(fields));
    if (subject.is_record()) return Term::Lambda(arity, call);
    arguments[1 + variant] = Term::Lambda(bound, call);
  }
  return Term::Lambda(arity, Term::Call(Function::Case(subject), std::move(arguments)));
}

}  // namespace

std::shared_ptr<Function> Function::FamilyMember(Kind kind, const Builtin& family, uint32_t number,
                                                 Type type, Type subject) {
  std::shared_ptr<Function> function(new Function);
  function->kind_ = kind;
  function->builtin_ = &family;
  function->type_ = type;
  function->arity_ = type.parameters().size();
  function->field_ = number;
  function->symbol_ = HashBytes(family.name);
  function->id_ = Mix(function->symbol_, number);
  function->subject_ = subject;
  if (!subject.is_variable()) function->id_ = Mix(function->id_, subject.hash());
  return function;
}

FunctionPtr Function::Tuple(uint32_t size) {
  const std::vector<Type> fields = FirstVariables(size);
  return FamilyMember(Kind::kTuple, builtins::kTupleFamily, size,
                      Type::Function(fields, Type::Tuple(fields)));
}

FunctionPtr Function::List(uint32_t size) {
  const Type item = Type::Variable(0);
  return FamilyMember(Kind::kList, builtins::kListFamily, size,
                      Type::Function(std::vector(size, item), Type::List(item)));
}

FunctionPtr Function::Get(uint32_t field) {
  return FamilyMember(Kind::kGet, builtins::kGetFamily, field,
                      Type::Function({Type::Variable(0)}, Type::Variable(1)));
}

FunctionPtr Function::Field(Type subject, uint32_t field) {
  if (!subject.is_record()) return Get(field);
  subject = Generalised(subject);
  return FamilyMember(Kind::kGet, builtins::kGetFamily, field,
                      Type::Function({subject}, subject.fields()[field]), subject);
}

FunctionPtr Function::Constructor(Type subject, uint32_t variant) {
  if (subject.kind() == Type::Kind::kTuple) return Tuple(subject.arguments().size());
  subject = Generalised(subject);
  const std::span<const Type> fields = subject.fields(variant);
  const Type type = Type::Function({fields.begin(), fields.end()}, subject);
  return subject.is_union()
             ? FamilyMember(Kind::kMake, builtins::kMakeFamily, variant, type, subject)
             : FamilyMember(Kind::kRecord, builtins::kRecordFamily, 0, type, subject);
}

FunctionPtr Function::Case(Type subject) {
  return FamilyMember(Kind::kCase, builtins::kCaseFamily, 0, AnalysisType(subject, subject),
                      subject);
}

FunctionPtr Function::Fold(Type subject) {
  const Type type = AnalysisType(subject, Type::Variable(0));
  std::shared_ptr<Function> fold =
      FamilyMember(Kind::kFold, builtins::kFoldFamily, 0, type, subject);
  fold->expansion_ = Define(FoldByRecursion(subject), type);
  return fold;
}

FunctionPtr Function::Member(Kind kind, uint32_t number, Type subject) {
  switch (kind) {
    case Kind::kTuple:
      return Tuple(number);
    case Kind::kList:
      return List(number);
    case Kind::kGet:
      return Field(subject, number);
    case Kind::kCase:
      return Case(subject);
    case Kind::kFold:
      return Fold(subject);
    default:
      return Constructor(subject, number);
  }
}

}  // namespace levin
