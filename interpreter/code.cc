#include "interpreter/code.h"

#include <algorithm>

#include "interpreter/builtins.h"
#include "interpreter/function.h"

namespace levin {
namespace {

// Evaluates `count` nodes from left to right and, unless one fails, gives their values to `use`.
template <typename Use>
Value WithValues(const Code* const* nodes, size_t count, Machine& machine, const Value* frame,
                 const Use& use) {
  constexpr size_t kOnStack = 4;
  std::array<Value, kOnStack> few;
  Value* values = count <= kOnStack ? few.data() : machine.Allocate(count);
  if (values == nullptr) return machine.GiveUp();
  for (size_t i = 0; i < count; ++i) {
    values[i] = nodes[i]->Run(machine, frame);
    if (values[i].failed()) return values[i];
  }
  --machine.fuel();
  return use(values);
}

Value RunConstant(const Code& code, Machine& /*machine*/, const Value* /*frame*/) {
  return code.constant;
}

Value RunCall(const Code& code, Machine& machine, const Value* frame) {
  return WithValues(code.children, code.function->arity(), machine, frame,
                    [&](const Value* values) { return code.function->Call(machine, values); });
}

Value RunRecurse(const Code& code, Machine& machine, const Value* frame) {
  const uint32_t arity = code.definition->arity();
  return WithValues(code.children, arity, machine, frame, [&](const Value* values) {
    // A call on the very same arguments would never end, and a search makes many of those.
    const auto same = [](Value a, Value b) { return a.bits() == b.bits(); };
    return std::equal(values, values + arity, frame, same) ? Value::Failed(Failure::kOutOfSteps)
                                                           : code.definition->Call(machine, values);
  });
}

Value RunApply(const Code& code, Machine& machine, const Value* frame) {
  const size_t arity = code.shape.count;
  return WithValues(code.children, arity + 1, machine, frame, [&](const Value* values) {
    return Caller(machine, values[0], arity).Call({values + 1, arity});
  });
}

Value RunLambda(const Code& code, Machine& machine, const Value* frame) {
  return MakeClosure(machine, *code.children[0], code.shape.height, {frame, code.shape.count});
}

Value RunHole(const Code& code, Machine& machine, const Value* frame) {
  return code.children[0]->Run(machine, frame);
}

}  // namespace

Value Code::RunVariable(const Code& code, Machine& /*machine*/, const Value* frame) {
  return frame[code.shape.count];
}

Code Code::Constant(Value value) {
  return {.run = RunConstant, .children = nullptr, .constant = value};
}

Code Code::Variable(uint32_t slot) {
  return {.run = RunVariable, .children = nullptr, .shape = {.count = slot, .height = 0}};
}

Code Code::Call(const Function& function, const Code* const* arguments) {
  const bool native = function.kind() == Function::Kind::kBuiltin;
  return {.run = native ? function.builtin().runner : RunCall,
          .children = arguments,
          .function = &function};
}

Code Code::Lambda(const Code* const* body, uint32_t captured, uint32_t height) {
  return {.run = RunLambda, .children = body, .shape = {.count = captured, .height = height}};
}

CompiledTerm::CompiledTerm(Term term)
    : term_(std::move(term)),
      arity_(term_.kind() == Term::Kind::kLambda ? term_.arity() : 0),
      height_(static_cast<int>(term_.height())),
      body_(Compile(arity_ > 0 ? term_.body() : term_, arity_)) {}

const Code* const* CompiledTerm::CompileAll(std::span<const Term> terms, uint32_t depth) {
  std::vector<const Code*> nodes;
  nodes.reserve(terms.size());
  for (const Term& term : terms) nodes.push_back(Compile(term, depth));
  return child_lists_.emplace_back(std::move(nodes)).data();
}

const Code* CompiledTerm::Compile(const Term& term, uint32_t depth) {
  const bool binds = term.kind() == Term::Kind::kLambda;
  const Code* const* children =
      term.children().empty() ? nullptr
                              : CompileAll(term.children(), depth + (binds ? term.arity() : 0));
  Code code{};
  switch (term.kind()) {
    case Term::Kind::kVariable:
      code = Code::Variable(depth - 1 - term.index());
      break;
    case Term::Kind::kLiteral:
      code = Code::Constant(term.literal().value());
      break;
    case Term::Kind::kCall:
      code = Code::Call(*term.function(), children);
      break;
    case Term::Kind::kRecurse:
      code = {.run = RunRecurse, .children = children, .definition = this};
      break;
    case Term::Kind::kApply: {
      const auto arity = static_cast<uint32_t>(term.children().size() - 1);
      code = {.run = RunApply, .children = children, .shape = {.count = arity, .height = 0}};
      break;
    }
    case Term::Kind::kLambda:
      code = Code::Lambda(children, depth, term.height());
      break;
    case Term::Kind::kHole:
      holes_.push_back(child_lists_.emplace_back(1).data());
      code = {.run = RunHole, .children = holes_.back(), .function = nullptr};
      break;
  }
  return &nodes_.emplace_back(code);
}

}  // namespace levin
