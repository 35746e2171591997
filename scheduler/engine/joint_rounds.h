#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "bank/store/rows.h"
#include "scheduler/learning/learner.h"
#include "scheduler/work/pool.h"

namespace levin {

// Decides when the open tasks of one type get a joint attempt, and how large.
//
// The steps that a type's tasks spend alone earn it steps together, at a rate that follows which of
// the two has lately solved more for each step. A round runs beside the line, like a promotion, and
// its outcome is applied at a place in the line that depends on steps alone. What
// earlier runs earned and did not spend is worked out from the tasks' levels.
class JointRounds {
 public:
  struct Result {
    std::vector<TaskKey> members;
    std::shared_ptr<const PriceList> prices;
    // It has each program for a member once.
    Outcome outcome;
  };

  JointRounds(const Learner& learner, Pool& pool, uint64_t seed, RuleSet without)
      : learner_(learner), pool_(pool), seed_(seed), without_(without) {}

  // Adding it again does nothing.
  void Add(TaskKey key, const Task& task, const Spent& spent);
  void Remove(TaskKey key, const Task& task);
  // For each job of a single task.
  void NoteJob(const Task& task, uint64_t steps, bool solved);
  // For the round that was taken last.
  void NoteSolved(size_t count);

  // `next` is the job at the head of the line, if there is one.
  void StartIfDue(const Ticket* next, uint64_t memory);
  // Whether the round's outcome comes before that job's.
  bool IsNext(const Ticket* next) const;
  std::optional<Result> TakeIfDone();
  // Ends the round, and returns what it has found so far. Requires that one is running.
  Result TakeUnfinished();
  bool running() const { return round_.has_value(); }

 private:
  // Old steps and solutions count for less and less.
  struct Yield {
    double steps = 0;
    double solved = 0;
  };
  struct Family {
    std::set<TaskKey> tasks;
    // How many start with each input, by its hash, and about the most that do with one.
    absl::flat_hash_map<uint64_t, int> first_inputs;
    int commonest = 0;
    // See Kinship. It is as of the last round, or else unknown.
    std::optional<double> kinship;
    // All that its tasks have had, how much of it they came with, and what they have earned and not
    // yet spent together.
    double spent = 0;
    double spent_before = 0;
    double credit = 0;
    // Of what they came with, the steps of their finished levels, and those of the rounds that this
    // run has given them for it.
    double alone_before = 0;
    double repaid = 0;
    Yield alone;
    Yield together;
    // The library that its last round had.
    std::optional<uint64_t> version;

    void CountSharer(const Task& task, int change);
    double LeastRate() const;
    double Rate() const;
    // The steps together that earlier runs still owe.
    double Arrears() const;
    uint64_t RoundSteps() const;
  };
  struct Round {
    Ticket ticket;
    // What single tasks are yet to spend before it is applied.
    uint64_t steps_beside;
    Result result;
  };

  void CatchUp(const Ticket& next, uint64_t memory);
  void Start(uint64_t type, Family& family, const Ticket* next, uint64_t memory);
  Result Finish(Outcome outcome);

  const Learner& learner_;
  Pool& pool_;
  const uint64_t seed_;
  const RuleSet without_;
  // By the hash of their type.
  std::map<uint64_t, Family> families_;
  // Those that have credit enough for a round, in the order that they came by it.
  std::vector<uint64_t> due_;
  std::optional<Round> round_;
  uint64_t last_type_ = 0;
};

}  // namespace levin
