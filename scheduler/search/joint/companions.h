// Splits a sequence into a known function, its companion, and a rest that is yet to be explained.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "scheduler/search/joint/stock.h"
#include "scheduler/search/sequence.h"
#include "scheduler/search/table.h"

namespace levin::search {

// One way to make a sequence's terms from a rest.
struct Remainder {
  enum class Form : uint8_t {
    kWhole,        // the rest itself
    kSum,          // factor * companion + rest
    kProduct,      // companion * rest
    kComposition,  // the companion, at the place that the rest gives
  };

  Form form = Form::kWhole;
  // Whether the companion is not used itself, but gives the place of an earlier term that is.
  bool looks_back = false;
  uint32_t companion = 0;
  int64_t factor = 1;
  // The rest is known from this place on.
  size_t first = 0;
  std::vector<int64_t> rest;
};

class Companions {
 public:
  // Takes about `count` functions of the place: the heaviest of the stock, and the cheapest terms
  // of `table`, whose one variable is an integer.
  Companions(const Stock& stock, const Table& table, size_t count, StepMeter& meter);

  // The sequence itself, and then the `count` remainders whose rests are the simplest. Each rest is
  // known from place `first` on, if not before.
  std::vector<Remainder> Split(const Sequence& sequence, size_t first, size_t count,
                               StepMeter& meter) const;

  // The sequence's term, given the term for the rest.
  Term Join(const Remainder& remainder, const Formula& formula, Term rest) const;

 private:
  struct Companion {
    // Of the place plus `shift`.
    Term function;
    int shift;
    // As far as they are known. The first few may be kFailed.
    std::vector<int64_t> values;
    bool gives_earlier_places;
    bool increases;
  };

  void Add(const Term& function, int most_shift, size_t most_values, StepMeter& meter);

  std::vector<Companion> companions_;
  absl::flat_hash_set<uint64_t> seen_;
};

}  // namespace levin::search
