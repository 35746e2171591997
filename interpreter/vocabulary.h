#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "interpreter/function.h"
#include "interpreter/term.h"

namespace levin {

// What doubting an example costs where mistakes are rare, besides writing its output. A special
// case with a test as plain as (null? xs) is cheaper, and so is believed; one that has to pick out
// its example is not.
inline constexpr double kRareDoubtBits = 14;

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
  double doubt_bits = kRareDoubtBits;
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

// The price of spelling out a data value.
double LiteralBits(Value value, Type type);

// Measures description lengths under one vocabulary.
class PriceList {
 public:
  // The price of a function that the vocabulary lacks.
  static constexpr double kUnlistedBits = 10;

  explicit PriceList(const Vocabulary& vocabulary);
  // The prices by symbol, so that they can be sent to another process.
  explicit PriceList(absl::flat_hash_map<uint64_t, double> table) : bits_(std::move(table)) {}
  const absl::flat_hash_map<uint64_t, double>& table() const { return bits_; }

  // The price of the root node alone, whatever its parent. Lambdas are free: types call for them.
  double NodeBits(const Term& term) const;
  // The sum of NodeBits over the term. Affinities only order a search, and are not counted.
  double Bits(const Term& term) const;
  // What `program` pays on top for only passing its parameters on to a function.
  double RepeatBits(const Term& program) const;
  void SetRepeatBits(const Function& function, double bits) { bits_[~function.symbol()] = bits; }
  double doubt_bits() const;

 private:
  absl::flat_hash_map<uint64_t, double> bits_;
};

}  // namespace levin
