#pragma once

#include <cstdint>
#include <mutex>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "scheduler/judge/prices.h"
#include "scheduler/judge/verdict.h"

namespace levin {

// The shares of a joint attempt find many programs for one member, and judging one is slow. Only
// those that are about as short as its best are worth it. Any number of threads may call.
//
// What is refused depends on the order of the shares. But it would be refused by a list that had
// noted all the verdicts, so a last pass through such a list leaves the same programs in any order.
class Shortlist {
 public:
  // `prices` must outlive it.
  explicit Shortlist(const PriceList& prices) : prices_(prices) {}

  // False if the program has been admitted before, or is clearly longer than one that was noted.
  bool Admit(uint32_t member, const Term& program);
  void Note(uint32_t member, const Term& program, const Verdict& verdict);

 private:
  const PriceList& prices_;
  std::mutex mutex_;
  // Members, each with the hash of a program.
  absl::flat_hash_set<std::pair<uint32_t, uint64_t>> admitted_;
  absl::flat_hash_map<uint32_t, double> best_bits_;
};

}  // namespace levin
