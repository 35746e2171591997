#pragma once

#include <cstdint>
#include <optional>

#include "interpreter/code.h"
#include "scheduler/search/joint/set_goals.h"
#include "scheduler/search/joint/shared_goals.h"

namespace levin::search {

// Tries the programs that one share comes up with on the shared goals.
class Matcher {
 public:
  // If there are `sequences`, programs are also tried as tests of which numbers those list.
  Matcher(const SharedGoals& goals, const Sequences* sequences, Harvest& harvest);

  StepMeter& meter() { return harvest_.meter(); }

  // Runs `code`, with `fuel` for each row. Returns the most steps that one took.
  int64_t Match(const CompiledTerm& code, int64_t fuel, absl::FunctionRef<Term()> spell);
  // Matches the terms of `table`, which is on the goals' rows, and then ever dearer ones, until the
  // steps run out.
  void MatchEnumeration(const Table& table, TypeId result);

 private:
  void MatchEntry(const Table& table, const Entry& entry);
  void TryStoredAsTests(const Table& table);

  const SharedGoals& goals_;
  Harvest& harvest_;
  std::optional<SetSearch> sets_;
  // The steps that other work has taken beyond those of `sets_`.
  int64_t set_credit_ = 0;
};

}  // namespace levin::search
