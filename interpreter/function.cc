#include "interpreter/function.h"

#include "interpreter/builtins.h"
#include "interpreter/errors.h"
#include "interpreter/evaluator.h"
#include "interpreter/hash.h"
#include "interpreter/inference.h"

namespace levin {
namespace {

bool Loops(const Term& term) {
  return term.kind() == Term::Kind::kLambda || term.kind() == Term::Kind::kRecurse ||
         (term.kind() == Term::Kind::kCall && term.function()->loops()) ||
         std::ranges::any_of(term.children(), Loops);
}

}  // namespace

Function::~Function() = default;

FunctionPtr Function::Define(Term code, std::optional<Type> declared) {
  if (Contains(code, Term::Kind::kHole)) throw InputError("only a sketch may have a hole (?)");
  std::shared_ptr<Function> function(new Function);
  function->kind_ = Kind::kDefined;
  function->type_ = InferType(code, declared);
  function->id_ = function->symbol_ = Mix(code.hash(), function->type_.hash());
  function->compiled_ = std::make_unique<const CompiledTerm>(code);
  function->arity_ = function->compiled_->arity();
  function->loops_ = function->arity_ > 0 && Loops(code.body());
  if (function->type_.is_data()) function->constant_ = EvaluateConstant(code);
  function->code_ = std::move(code);
  return function;
}

FunctionPtr Function::FromBuiltin(const Builtin& builtin) {
  std::shared_ptr<Function> function(new Function);
  function->builtin_ = &builtin;
  function->type_ = ParseType(builtin.type);
  function->arity_ = function->type_.parameters().size();
  function->id_ = function->symbol_ = HashBytes(builtin.name);
  return function;
}

std::string_view Function::builtin_name() const { return is_defined() ? "" : builtin_->name; }

bool Function::is_lazy() const { return !is_defined() && builtin_->lazy; }

Value Function::CallThroughMemo(Machine& machine, Value argument) const {
  if (const Value known = machine.memo().Find(id_, argument.AsInt());
      known.bits() != Memo::kUnknown.bits()) {
    return known;
  }
  Value* mark = machine.Mark();
  const Value result = machine.Outcome(compiled_->Call(machine, &argument));
  if (result.is_small() || (result.failed() && !result.gave_up())) {
    machine.Release(mark);
    machine.memo().Keep(id_, argument.AsInt(), result);
  }
  return result;
}

Value Function::Call(Machine& machine, const Value* arguments) const {
  switch (kind_) {
    case Kind::kBuiltin:
      return builtin_->native(machine, arguments);
    case Kind::kDefined:
      if (loops_ && arity_ == 1 && arguments[0].is_small() && arguments[0].AsInt() >= 0)
        return CallThroughMemo(machine, arguments[0]);
      return constant_ ? constant_->value() : compiled_->Call(machine, arguments);
    case Kind::kGet:
      return arguments[0][field_];
    case Kind::kFold:
    case Kind::kItems:
    case Kind::kDepths:
      return expansion_->Call(machine, arguments);
    case Kind::kCase: {
      const Value fields = arguments[0].From(1);
      const Value chosen = arguments[1 + arguments[0][0].AsInt()];
      return fields.empty() ? chosen : Caller(machine, chosen, fields.size()).Call(fields.items());
    }
    case Kind::kMake:
    case Kind::kTuple:
    case Kind::kList:
    case Kind::kRecord:
      break;
  }
  const size_t tag = kind_ == Kind::kMake ? 1 : 0;
  Value* items = machine.Allocate(tag + arity_);
  if (items == nullptr) return machine.GiveUp();
  if (tag != 0) items[0] = Value::Small(field_);
  CopyItems(Value::Sequence(arguments, arity_), items + tag);
  return Value::Sequence(items, tag + arity_);
}

}  // namespace levin
