#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "interpreter/task.h"
#include "interpreter/vocabulary.h"
#include "scheduler/learning/learner.h"
#include "scheduler/search/attempt.h"
#include "scheduler/search/joint/group.h"

namespace levin {

// A job's place in line. Jobs start in this order, and their outcomes are applied in it.
struct Ticket {
  // In steps: cheap work goes first.
  uint64_t wait = 0;
  Pass pass = Pass::kDeep;
  TaskKey task = 0;

  friend auto operator<=>(const Ticket&, const Ticket&) = default;
};

// Names a share within its job. Part 0 stands for a whole search, and its shares count from 1.
using ShareId = uint32_t;
constexpr ShareId ShareIdOf(size_t search, size_t part) { return (search << 16) | part; }

// One budget spent on one task, with an attempt for each pricing, or on a group.
struct Job {
  struct Search {
    std::shared_ptr<const Vocabulary> vocabulary;
    Effort effort;
  };

  Ticket ticket;
  uint64_t steps = 0;
  std::shared_ptr<const Task> task;
  // At least one.
  std::vector<Search> searches;
  std::shared_ptr<const PriceList> prices;
  // The cap on the process that runs it.
  uint64_t memory = 0;
  // Whether any trusted program will do. Once the task has one, the search is for a better one.
  bool ends_when_trusted = true;
  // What an earlier run has done of it, in order.
  std::vector<ShareId> skipped = {};  // NOLINT(readability-redundant-member-init): may be left out.
  // In place of `task`. It has one search, and at least budget::kSplitSteps.
  std::shared_ptr<const Group> group = nullptr;
};

using JobPtr = std::shared_ptr<const Job>;

// A part of a job, for one thread.
struct Assignment {
  enum class Kind : uint8_t { kWholeJob, kPrepare, kShare };

  JobPtr job;
  Kind kind = Kind::kWholeJob;
  // Which of the job's searches, and a number for its attempt that is never used again.
  size_t search = 0;
  uint64_t attempt = 0;
  size_t share = 0;
};

// What a job, or a part of one, came to.
struct Outcome {
  std::vector<Candidate> found;
  // For the members of a group, by their number.
  std::vector<std::pair<uint32_t, Candidate>> found_for;
  std::vector<uint32_t> counterexamples;
  uint64_t steps = 0;
  double cpu_seconds = 0;
  RuleCounts rules;
  // The least that any part has.
  std::optional<uint32_t> searched_bits;
  // Of a kPrepare.
  size_t share_count = 0;
  // Whether the work was cut short.
  bool stopped = false;
  // Of a job: the shares that ran to their end, and the steps that they took.
  std::vector<ShareId> finished;
  uint64_t finished_steps = 0;

  // Whether this makes the later parts of `job` needless.
  bool Settles(const Job& job) const;
  void Append(Outcome later);
};

}  // namespace levin
