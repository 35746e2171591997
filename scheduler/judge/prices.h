// What a program costs to write down.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "interpreter/task.h"
#include "interpreter/vocabulary.h"

namespace levin {

// What doubting an example costs where mistakes are rare, besides writing its output. A special
// case with a test as plain as (null? xs) is cheaper, and so is believed; one that has to pick out
// its example is not.
inline constexpr double kRareDoubtBits = 14;
// One of the constants that a problem lists.
inline constexpr int kGivenConstantCost = 4;

// The parameters that a lambda given to that built-in is there for, one bit each.
uint64_t EssentialParameters(std::string_view role, size_t arity);

// The price of spelling out a data value.
double LiteralBits(Value value, Type type);

// Measures description lengths under one vocabulary.
class PriceList {
 public:
  // The price of a function that the vocabulary lacks.
  static constexpr double kUnlistedBits = 10;

  using Prices = absl::flat_hash_map<uint64_t, double>;
  // All that it holds, so that it can be sent to another process.
  struct Table {
    Prices by_symbol;
    Prices repeats;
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
  // What `program` pays on top for only passing its parameters on to a function.
  double RepeatBits(const Term& program) const;
  void SetRepeatBits(const Function& function, double bits) {
    table_.repeats[function.symbol()] = bits;
  }
  double doubt_bits() const;
  // Whether any of the task's examples may be wrong.
  bool MayBeNoisy(const Task& task) const;

 private:
  Table table_;
};

}  // namespace levin
