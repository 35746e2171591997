// Made-up values, for trying functions on.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "interpreter/datum.h"
#include "interpreter/hash.h"
#include "interpreter/term.h"

namespace levin {

// A small value of a data type. Type variables are taken as int.
Datum RandomDatum(Type type, Random& random);

// Draws the values that RandomDatum never does: long, large and negative ones, and those at which
// some programs are likeliest to change course, since they hold or lie next to their literals.
class WildData {
 public:
  // The literals of the functions that `programs` call count too.
  explicit WildData(std::span<const Term> programs);

  Datum Draw(Type type, Random& random) const;

 private:
  // Counts `room` down for each part.
  Datum Draw(Type type, int& room, Random& random) const;
  int64_t DrawNumber(Random& random) const;
  size_t DrawLength(Type item, Random& random) const;

  std::vector<int64_t> numbers_;
  // A character is kept as a text of one.
  std::vector<Datum> texts_;
};

}  // namespace levin
