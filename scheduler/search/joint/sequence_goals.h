#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "scheduler/search/enumerator.h"
#include "scheduler/search/joint/companions.h"
#include "scheduler/search/joint/shared_goals.h"
#include "scheduler/search/joint/transforms.h"

namespace levin::search {

// The sequence of each member that is one.
using Sequences = std::vector<std::optional<Sequence>>;

// The goals of sequences. A program meets one if it gives the sequence, a remainder or a source,
// up to a shift of the place, a factor, a straight line and the first few terms.
class SequenceGoals : public SharedGoals {
 public:
  // Null unless most of the members are sequences. `sequences` must outlive it.
  static std::unique_ptr<SequenceGoals> For(const Sequences& sequences);

  // Adds the goals, with up to `remainders` for each member, and offers what needs no search.
  void Index(Companions companions, const Transforms& transforms, size_t remainders,
             Harvest& harvest);

  void Match(Proposal& proposal, Harvest& harvest) const override;

  // Looks for linear recurrences in the remainders and sources of a slice of the members.
  void SolveRemainders(Slice slice, Harvest& harvest) const;

 private:
  struct Target {
    uint32_t member;
    // Of `source`, if there is one.
    Remainder remainder;
    std::optional<Source> source = std::nullopt;
  };
  // The program at place + shift is wanted for the target's rest at place.
  struct Goal {
    uint32_t target;
    int32_t shift;
    // The next with the same key.
    uint32_t next;
  };

  SequenceGoals(const Sequences& sequences, size_t window);

  void AddGoal(uint32_t target, int shift);
  void Complete(const Goal& goal, Proposal& proposal, Harvest& harvest) const;
  void Offer(const Target& target, size_t given, absl::FunctionRef<Term(const Formula&)> rest,
             Harvest& harvest) const;

  const Sequences& sequences_;
  std::optional<Companions> companions_;
  std::vector<Target> targets_;
  std::vector<Goal> goals_;
  // One bit for the key of each goal's first few rows, which turns away most programs.
  std::vector<bool> filter_;
  absl::flat_hash_map<uint64_t, uint32_t> first_by_key_;
};

}  // namespace levin::search
