// The functions that a type brings with it: its constructors, fields, case analysis and fold.
#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "interpreter/builtins.h"
#include "interpreter/builtins/tables.h"
#include "interpreter/function.h"
#include "interpreter/hash.h"
#include "interpreter/rewrite.h"

namespace levin {
namespace {

// As FindBuiltin, which cannot be called while it makes its own members of these families.
FunctionPtr Tabled(std::string_view name) {
  for (const auto table :
       {builtins::Numbers(), builtins::Lists(), builtins::HigherOrder(), builtins::Optionals()}) {
    const auto row = std::ranges::find(table, name, &Builtin::name);
    if (row != table.end()) return Function::FromBuiltin(*row);
  }
  return nullptr;
}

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
    return Term::Call(Tabled(type.is_list() ? "map" : "map-some"), {Term::Lambda(1, each), value});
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

// Within a function that lists a tree's items, or else their `depths`: those in the subtrees that
// `value` holds, followed by `rest`.
Term ItemsWithin(const Term& value, Type type, Type subject, bool depths, Term rest) {
  const Term nothing = Term::Call(Tabled("nil"), {});
  const auto before_rest = [&](const Term& items) {
    return rest == nothing ? items : Term::Call(Tabled("append"), {items, rest});
  };
  if (type == subject) {
    const Term items = Term::Recurse({value});
    return before_rest(depths ? Term::Call(Tabled("map"), {Term::Reference(Tabled("inc")), items})
                              : items);
  }
  if (WithInPlaceOf(Type(), subject, type) == type) return rest;
  if (!type.is_list() && !type.is_optional()) {
    for (size_t i = type.fields().size(); i-- > 0;)
      rest = ItemsWithin(Term::Call(Function::Field(type, i), {value}), type.fields()[i], subject,
                         depths, rest);
    return rest;
  }
  const Term each =
      Term::Lambda(1, ItemsWithin(Term::Variable(0), type.element(), subject, depths, nothing));
  if (type.is_list()) return before_rest(Term::Call(Tabled("concat-map"), {each, value}));
  return before_rest(
      Term::Call(Tabled("default"), {nothing, Term::Call(Tabled("map-some"), {each, value})}));
}

Term ItemsByRecursion(Type subject, Type item, bool depths) {
  const auto listed = [&](const Term& own, const Term& rest) {
    return Term::Call(Tabled("cons"), {depths ? Term::Int(0) : own, rest});
  };
  const Term tree = Term::Variable(0);
  std::vector<Term> arguments{tree};
  for (size_t variant = 0; variant < subject.variant_count(); ++variant) {
    const std::span<const Type> types = subject.fields(variant);
    Term items = Term::Call(Tabled("nil"), {});
    for (size_t i = types.size(); i-- > 0;) {
      const Term field = subject.is_union() ? Term::Variable(types.size() - 1 - i)
                                            : Term::Call(Function::Field(subject, i), {tree});
      items = subject.is_union() && types[i] == item
                  ? listed(field, items)
                  : ItemsWithin(field, types[i], subject, depths, items);
    }
    if (subject.is_record()) return Term::Lambda(1, listed(tree, items));
    arguments.push_back(types.empty() ? items : Term::Lambda(types.size(), items));
  }
  return Term::Lambda(1, Term::Call(Function::Case(subject), std::move(arguments)));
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

FunctionPtr Function::Items(Type subject) {
  bool contains_itself = false;
  absl::flat_hash_set<Type> others;
  for (size_t variant = 0; subject.is_named() && variant < subject.variant_count(); ++variant) {
    for (const Type field : subject.fields(variant)) {
      const bool holds_subtrees = WithInPlaceOf(Type(), subject, field) != field;
      contains_itself = contains_itself || holds_subtrees;
      if (!holds_subtrees) others.insert(field);
    }
  }
  if (!contains_itself || (subject.is_union() && others.size() != 1)) return nullptr;
  const Type item = subject.is_union() ? *others.begin() : subject;
  const Type type = Type::Function({subject}, Type::List(item));
  std::shared_ptr<Function> items =
      FamilyMember(Kind::kItems, builtins::kItemsFamily, 0, type, subject);
  items->expansion_ = Define(ItemsByRecursion(subject, item, false), type);
  return items;
}

FunctionPtr Function::Depths(Type subject) {
  const FunctionPtr items = Items(subject);
  if (items == nullptr) return nullptr;
  const Type type = Type::Function({subject}, Type::List(Type::Int()));
  std::shared_ptr<Function> depths =
      FamilyMember(Kind::kDepths, builtins::kDepthsFamily, 0, type, subject);
  depths->expansion_ =
      Define(ItemsByRecursion(subject, items->type().result().element(), true), type);
  return depths;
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
    case Kind::kItems:
      return Items(subject);
    case Kind::kDepths:
      return Depths(subject);
    default:
      return Constructor(subject, number);
  }
}

}  // namespace levin
