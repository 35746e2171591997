// What a program costs to write down.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "interpreter/inference.h"
#include "interpreter/task.h"
#include "interpreter/vocabulary.h"
#include "scheduler/judge/model.h"

namespace levin {

// The parameters that a lambda given to that built-in is there for, one bit each.
uint64_t EssentialParameters(std::string_view role, size_t arity);

// What a use of `function` costs on top of its price, with these types for its variables.
double UseBits(const FunctionPtr& function, std::span<const Type> binding);

// Whether values of that type are amounts, so that they can be near each other.
bool IsNumber(Type type);

// The price of spelling out a data value: within another, and as a term of its own.
double ItemBits(Value value, Type type);
double LiteralBits(Value value, Type type);
// The price of a table for `lookup`. Its keys are those that the examples have, and so are free.
double TableBits(Value pairs, Type values);

// Measures description lengths under one vocabulary.
class PriceList {
 public:
  using Prices = absl::flat_hash_map<uint64_t, double>;
  // All that it holds, so that it can be sent to another process.
  struct Table {
    Prices by_symbol;
    Prices borrowed;
    bool open_literals = false;
    bool may_be_noisy = true;
    double mistake_rate = 0;

    friend bool operator==(const Table&, const Table&) = default;
  };

  explicit PriceList(const Vocabulary& vocabulary);
  explicit PriceList(Table table) : table_(std::move(table)) {}
  const Table& table() const { return table_; }

  // The price of the root node alone, whatever its parent. Lambdas are free: types call for them.
  double NodeBits(const Term& term) const;
  // The sum of NodeBits over the term. Affinities only order a search, and are not counted.
  double Bits(const Term& term) const;
  // The length of the code of the other tasks' solutions that a term rests on.
  double BorrowedBits(const Term& term) const;
  // Requires that its callees have been noted.
  void NoteLearned(const Function& function, bool is_solution);
  // The price of a term in a program for a task with these constants: Bits and UseBits.
  double TypedBits(const TypedTerm& node, std::span<const Term> constants) const;
  // The price of saying that an example is wrong.
  double mistake_bits() const;
  // Whether wrong examples have proved far more common than that at first assumes.
  bool ExpectsMistakes() const { return mistake_bits() <= (kMistakeBits / 2.0) + 1; }
  bool Lists(const Function& function) const {
    return table_.by_symbol.contains(function.symbol());
  }
  bool Allows(const Term& literal) const {
    return table_.open_literals || table_.by_symbol.contains(literal.hash());
  }
  // Whether any of the task's examples may be wrong.
  bool MayBeNoisy(const Task& task) const;

 private:
  Table table_;
};

}  // namespace levin
