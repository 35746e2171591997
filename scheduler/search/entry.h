#pragma once

#include <array>
#include <cstdint>

#include "interpreter/code.h"
#include "scheduler/search/grammar.h"

namespace levin::search {

// A term that the search has made. It is Code, so it can run as it is, as a lambda's body too. Its
// children are entries, or Code::Lambda nodes around entries.
struct Entry : Code {
  // Null for a variable.
  const Production* production;
  // Its value on each row of its table; null if it is not stored in one.
  const Value* values;
  // Its value on row 0, on which most candidates are ruled out.
  Value first;
  int cost;
  // The variables that it uses: a bit for each slot, with the last for all the rest.
  uint32_t uses;

  static uint32_t Bit(size_t slot) { return uint32_t{1} << std::min<size_t>(slot, 31); }

  // The term in argument `i`, or the body of the lambda there.
  const Entry& Operand(size_t i) const {
    const Code* child = children[i];
    return *static_cast<const Entry*>(production->slots[i].is_lambda() ? child->children[0]
                                                                       : child);
  }
};

// A call that is being put together on the stack, one operand after another.
class Draft {
 public:
  // `variables` is how many are in scope.
  Draft(const Production& production, int cost, uint32_t variables) {
    static_cast<Code&>(entry_) = Code::Call(*production.function, nullptr);
    entry_.children = children_.data();
    entry_.production = &production;
    entry_.values = nullptr;
    entry_.cost = cost;
    entry_.uses = 0;
    for (size_t i = 0; i < production.arity; ++i) {
      places_[i] = &children_[i];
      if (!production.slots[i].is_lambda()) continue;
      lambdas_[i] = Code::Lambda(&bodies_[i], variables, kBodyHeight);
      children_[i] = &lambdas_[i];
      places_[i] = &bodies_[i];
    }
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  void Set(size_t i, const Entry* operand) { *places_[i] = operand; }
  Entry& entry() { return entry_; }

 private:
  // What a body counts as against the limit on recursion. None is much taller.
  static constexpr uint32_t kBodyHeight = 12;

  Entry entry_;
  std::array<const Code*, kMaxArity> children_;
  std::array<Code, kMaxArity> lambdas_;
  std::array<const Code*, kMaxArity> bodies_;
  std::array<const Code**, kMaxArity> places_;
};

// The value of `entry` on a row whose variables are `frame`, using stored values where it can.
inline Value ValueAt(const Entry& entry, size_t row, const Value* frame, Machine& machine) {
  if (entry.values != nullptr) return entry.values[row];
  const Production* production = entry.production;
  if (production == nullptr || production->arity == 0) return entry.Run(machine, frame);
  std::array<Value, kMaxArity> arguments;
  for (size_t i = 0; i < production->arity; ++i) {
    const Code& child = *entry.children[i];
    if (production->slots[i].is_lambda()) {
      arguments[i] = child.Run(machine, frame);
    } else {
      const auto& operand = static_cast<const Entry&>(child);
      arguments[i] =
          operand.values != nullptr ? operand.values[row] : ValueAt(operand, row, frame, machine);
    }
    if (arguments[i].failed() && !production->lazy) return arguments[i];
  }
  return production->Apply(machine, arguments.data());
}

// The entry as a term, with `variables` in scope.
Term ToTerm(const Entry& entry, uint32_t variables, const Grammar& grammar);

}  // namespace levin::search
