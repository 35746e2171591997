#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "interpreter/machine.h"
#include "interpreter/term.h"
#include "interpreter/value.h"

namespace levin {

// A term in the form that runs: a tree whose nodes each point at the C++ function that evaluates
// them. Nodes own nothing, so a search can put one together on the stack from parts that it has.
//
// Variables live in a frame, outermost first, and are known by their place in it.
struct Code {
  using Runner = Value (*)(const Code& code, Machine& machine, const Value* frame);

  static Code Constant(Value value);
  static Code Variable(uint32_t slot);
  // `arguments` must hold function.arity() nodes whenever this one runs.
  static Code Call(const Function& function, const Code* const* arguments);
  // Makes a closure of `*body` over the first `captured` variables of the frame.
  static Code Lambda(const Code* const* body, uint32_t captured, uint32_t height);

  Value Run(Machine& machine, const Value* frame) const {
    // Half of all nodes are variables, and this test is cheaper than a call.
    return run == RunVariable ? frame[shape.count] : run(*this, machine, frame);
  }
  static Value RunVariable(const Code& code, Machine& machine, const Value* frame);

  Runner run;
  const Code* const* children;
  union {
    Value constant;
    const Function* function;
    const class CompiledTerm* definition;
    struct {
      uint32_t count;  // A variable's slot, a lambda's captures or an application's arguments.
      uint32_t height;
    } shape;
  };
};

// A closure is the words [body, height and captures, captured values...].
inline Value MakeClosure(Machine& machine, const Code& body, uint32_t height,
                         std::span<const Value> captured) {
  Value* cells = machine.Allocate(2 + captured.size());
  if (cells == nullptr) return machine.GiveUp();
  cells[0] = Value::Raw(reinterpret_cast<uintptr_t>(&body));
  cells[1] = Value::Raw((uint64_t{height} << 32) | captured.size());
  CopyItems(Value::Sequence(captured.data(), captured.size()), cells + 2);
  return Value::Closure(cells);
}

// Calls one closure any number of times, setting up its frame only once.
class Caller {
 public:
  Caller(Machine& machine, Value closure, size_t arity) : machine_(machine) {
    const Value* cells = closure.cells();
    // NOLINTNEXTLINE(performance-no-int-to-ptr): closures are made of plain words.
    body_ = reinterpret_cast<const Code*>(cells[0].bits());
    height_ = static_cast<int>(cells[1].bits() >> 32);
    const auto captured = static_cast<uint32_t>(cells[1].bits());
    frame_ = machine.Allocate(captured + arity);
    if (frame_ != nullptr) parameters_ = CopyItems(Value::Sequence(cells + 2, captured), frame_);
  }

  Value Call(std::span<const Value> arguments) {
    if (frame_ == nullptr || !machine_.Enter(height_)) return machine_.GiveUp();
    for (size_t i = 0; i < arguments.size(); ++i) parameters_[i] = arguments[i];
    const Value result = body_->Run(machine_, frame_);
    machine_.Leave(height_);
    return result;
  }
  template <typename... Values>
  Value operator()(Values... arguments) {
    const std::array<Value, sizeof...(Values)> values{arguments...};
    return Call(values);
  }

 private:
  Machine& machine_;
  const Code* body_;
  Value* frame_;
  Value* parameters_ = nullptr;
  int height_;
};

// Owns the Code for a closed term. Any number of threads may run it.
class CompiledTerm {
 public:
  explicit CompiledTerm(Term term);
  CompiledTerm(const CompiledTerm&) = delete;
  CompiledTerm& operator=(const CompiledTerm&) = delete;

  // Runs a lambda on one argument per parameter, or any other term on none.
  Value Call(Machine& machine, const Value* arguments) const {
    if (!machine.Enter(height_)) return machine.GiveUp();
    const Value result = body_->Run(machine, arguments);
    machine.Leave(height_);
    return result;
  }
  uint32_t arity() const { return arity_; }

  // Puts `code` in the sketch's hole number `hole`, counted from the left. It runs in the frame of
  // the variables in scope there. Every hole must be filled before a call.
  void Fill(size_t hole, const Code* code) { *holes_[hole] = code; }

 private:
  const Code* Compile(const Term& term, uint32_t depth);
  const Code* const* CompileAll(std::span<const Term> terms, uint32_t depth);

  Term term_;
  std::deque<Code> nodes_;
  std::deque<std::vector<const Code*>> child_lists_;
  std::vector<const Code**> holes_;
  uint32_t arity_;
  int height_;
  const Code* body_;
};

}  // namespace levin
