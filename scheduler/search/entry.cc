#include "scheduler/search/entry.h"

namespace levin::search {

Term ToTerm(const Entry& entry, uint32_t variables, const Grammar& grammar) {
  const Production* production = entry.production;
  if (production == nullptr) return Term::Variable(variables - 1 - entry.shape.count);
  if (production->spelling) return *production->spelling;
  std::vector<Term> arguments;
  for (size_t i = 0; i < production->arity; ++i) {
    const Slot& slot = production->slots[i];
    const uint32_t bound = slot.is_lambda() ? grammar.signature(slot.signature).arity() : 0;
    const Term operand = ToTerm(entry.Operand(i), variables + bound, grammar);
    arguments.push_back(slot.is_lambda() ? Term::Lambda(bound, operand) : operand);
  }
  // As a person would have it: (= x 0), not (= 0 x).
  if (production->commutative && entry.Operand(0).uses == 0 && entry.Operand(1).uses != 0)
    std::swap(arguments[0], arguments[1]);
  return Term::Call(production->function, std::move(arguments));
}

}  // namespace levin::search
