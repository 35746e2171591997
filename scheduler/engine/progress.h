// The rules by which one task's progress shapes its jobs, and changes with them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "bank/store/rows.h"
#include "scheduler/learning/best_programs.h"
#include "scheduler/work/job.h"

namespace levin {

// Whether a task's budget goes on doubling, given the doublings after which every task rests.
bool IsOpen(const TaskProgress& progress, const BestPrograms& best_programs,
            std::optional<int> sweeps);

struct JobPlan {
  Ticket ticket;
  uint64_t steps = 0;
  uint64_t memory = 0;
  uint64_t seed = 0;
  RuleSet without = 0;
};

// With a search for each of the learner's pricings.
std::shared_ptr<Job> MakeJob(const Learner& learner, const JobPlan& plan,
                             std::shared_ptr<const Task> task, const TaskProgress& progress);

// Returns whether any of `counterexamples` was new.
bool AddFocus(std::vector<uint32_t>& focus, const std::vector<uint32_t>& counterexamples);

// The budget of the pass that follows one of `steps`, or 0 if none does.
uint64_t NextPassSteps(uint64_t steps, const TaskProgress& progress,
                       const BestPrograms& best_programs, bool bank_is_open);

// Puts the budget aside under the language `from`, and takes up any that `to` had.
void Reshelve(TaskProgress& progress, uint64_t from, uint64_t to, bool has_program);

// The shares that are noted of a job, in order.
std::vector<ShareId> FinishedShares(std::span<const UnfinishedJob> jobs, Pass pass, uint64_t steps);
// Notes more of them. Returns whether any was new.
bool NoteShares(std::vector<UnfinishedJob>& jobs, Pass pass, uint64_t steps,
                std::span<const ShareId> shares);
// Drops the notes that the end of a job makes useless.
void NoteEnd(std::vector<UnfinishedJob>& jobs, Pass pass, uint64_t steps);

// For a job of `steps` that had a run to itself and was cut short. If most of its work was lost,
// in parts that did not end or must be done again, this makes its parts smaller and returns true.
bool FitPartsToRun(TaskProgress& progress, uint64_t steps, const Outcome& outcome);

}  // namespace levin
