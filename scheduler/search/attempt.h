#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "interpreter/task.h"
#include "interpreter/vocabulary.h"
#include "scheduler/search/rule.h"

namespace levin {

// How hard one attempt tries.
struct Effort {
  // The budget of the whole attempt, shares included. A step takes a few nanoseconds.
  uint64_t steps = 0;
  // The most that the attempt's own tables may hold. Each share that is running may use up to
  // a quarter as much again. Past that, the search goes deeper without storing anything.
  size_t table_bytes = size_t{256} << 20;
  uint64_t seed = 0;
  // The inverse rules that are switched off.
  RuleSet without = 0;
  // Programs much longer than this are of no use, because one of this Verdict::bits is known.
  double best_bits = std::numeric_limits<double>::infinity();
  // Examples that the search must look at: the counterexamples of earlier attempts, oldest first.
  std::vector<uint32_t> focus;
  // The most steps for Prepare or for any one share. 0 is no limit.
  uint64_t part_steps = 0;
};

// What a part of an attempt found.
struct Findings {
  // A few closed lambdas of the task's type: programs that fit every example, or nearly, and the
  // nearest miss. See Judge, which tells them apart and ranks them.
  std::vector<Term> programs;
  // Examples outside the search's sample that ruled a program out. See Effort::focus.
  std::vector<uint32_t> counterexamples;
  uint64_t steps = 0;
  // How many programs were evaluated on at least one example.
  uint64_t candidates = 0;
  RuleCounts rules;
  // Of a part that goes through the programs in order: the cost up to which it has tried all its
  // own.
  std::optional<uint32_t> searched_bits = std::nullopt;
  // Whether a checkpoint ended the work early, in which case the findings are not repeatable.
  bool stopped = false;
};

// Called on the searching thread after every millisecond or so of steps. Returning false stops the
// work. To pause it, block; the callback may also run another attempt meanwhile.
using Checkpoint = std::function<bool()>;

// One search at one budget: Prepare, and then every share, on any threads and in any order.
//
// Each part's findings are a pure function of the task, vocabulary, effort and share number. So
// another machine can prepare the same attempt, and take any of its shares.
class Attempt {
 public:
  Attempt(std::shared_ptr<const Task> task, const std::shared_ptr<const Vocabulary>& vocabulary,
          Effort effort);
  ~Attempt();

  // Builds the tables, with a small part of the budget. Call it once, before anything else.
  Findings Prepare(const Checkpoint& checkpoint);

  // How many shares the rest of the work has; none if Prepare left nothing to do.
  size_t share_count() const;
  Findings RunShare(size_t share, const Checkpoint& checkpoint) const;

  // Prepares, and runs every share on this thread.
  Findings Run(const Checkpoint& checkpoint);

 private:
  class Search;
  std::unique_ptr<Search> search_;
};

}  // namespace levin
