#pragma once

#include <cstdint>
#include <vector>

#include "interpreter/function.h"
#include "interpreter/term.h"

namespace levin {

// What a search may write, and the price of each choice in bits: -log2 of its probability, given
// the type that is needed.
struct Vocabulary {
  struct PricedFunction {
    FunctionPtr function;
    double bits;
  };
  struct PricedConstant {
    Term term;  // From Term::Quote.
    double bits;
  };
  // Adds `bits` to the price of `child` as that argument of `parent`. Both are symbols. Where the
  // argument is a lambda, the child is the head of its body. A search heeds the few most negative
  // of each argument, for children that are not variables.
  struct Affinity {
    uint64_t parent;
    uint32_t position;
    uint64_t child;
    double bits;
  };

  // In an order that does not vary, since it breaks ties. One member stands for its family.
  std::vector<PricedFunction> functions;
  std::vector<PricedConstant> constants;
  double variable_bits = 2;
  // Whether any example may be wrong, where a task does not say.
  bool may_be_noisy = true;
  // The share of examples that are taken to be wrong, or 0 if it has not been estimated.
  double mistake_rate = 0;
  // Whether the search may also use literals that it finds in the examples.
  bool open_literals = false;
  // The only types that values may have, besides the task's own. Empty means any.
  std::vector<Type> types;
  std::vector<Affinity> affinities;
};

// The symbol of every variable.
inline constexpr uint64_t kVariableSymbol = 1;

// What the head of `term` is priced by: a call's Function::symbol(), a literal's hash, or
// kVariableSymbol. A lambda has the symbol of its body.
uint64_t SymbolOf(const Term& term);

}  // namespace levin
