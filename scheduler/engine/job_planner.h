#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bank/store/rows.h"
#include "scheduler/engine/claims.h"
#include "scheduler/engine/dormant_tasks.h"
#include "scheduler/engine/job_line.h"
#include "scheduler/engine/joint_rounds.h"
#include "scheduler/engine/promotion_timer.h"
#include "scheduler/engine/prospects.h"
#include "scheduler/learning/learner.h"
#include "scheduler/work/budget.h"
#include "scheduler/work/pool.h"

namespace levin {

// Decides what is searched next, and applies what is found.
//
// Every job has a place in one line, by its steps over its task's weight. The first few are planned
// and given to the pool. The outcome of the very first is applied when it is done, and then the
// line moves up. So there is no barrier for cores to wait at, and yet each plan and each change to
// the learner depends only on the outcomes before it, never on timing or on the number of threads.
//
// One thread at a time.
class JobPlanner {
 public:
  struct Options {
    uint64_t seed = 0;
    RuleSet without = 0;
    // For a lone problem: nothing is promoted, and only a trusted program ends the search.
    bool alone = false;
    // As EngineOptions::hasty.
    bool hasty = false;
    // These hear of each change as it is made.
    std::function<void(const Changes&)> on_changes;
    std::function<void()> on_sweep;
    // As RunState::cpu_seconds. It is only recorded.
    std::function<double()> cpu_seconds;
  };

  // Goes on from `progress` and `sweeps`. Its tasks lie dormant until they are attached.
  JobPlanner(Learner& learner, Pool& pool, Options options,
             std::map<TaskKey, TaskProgress> progress, uint32_t sweeps);

  void SetLimits(std::optional<int> sweeps, uint64_t memory);
  // Drops all work in hand, for when the primitives have changed. Each budget is put aside, and
  // starts again unless one was put aside for the new language. Both are Settings::language_hash.
  void SwitchLanguage(uint64_t from, uint64_t to);

  // Plans the jobs in hand again, with the library as it is now.
  void Replan();

  // Takes account of a change to the learner, and passes it on to `on_changes`.
  void Spread(const Changes& changes);

  // Requires a task that the learner has. If it is attached already, its jobs go on.
  void Attach(TaskKey key, std::shared_ptr<const Task> task, const std::string& id,
              int priority = 0);
  // Gives an attached task a head start, for someone may be waiting for it.
  void Welcome(TaskKey key);
  // Stops work on a task, but keeps its progress in case it comes back.
  void Detach(TaskKey key);
  // Forgets all but the last few tasks that the problem has had and no other has now, and
  // returns them.
  std::vector<TaskKey> DropOldVersions(const std::string& id);
  const DormantTasks& dormant() const { return dormant_; }
  // Forgets the progress of a task, if it has any. Requires that it is not attached.
  void Erase(TaskKey key);

  // Applies the outcomes whose turn has come, and plans more jobs. Returns true if it broke off
  // with more to do at once.
  bool Advance();
  // Notes in the progress what running jobs need not do again, should the process be killed.
  void NoteBarrenShares();
  // Takes in all that unfinished jobs have found and done. Returns any task whose job took the run
  // and lost most of it. Requires that the pool has stopped.
  std::optional<TaskKey> Drain();
  // Whether nothing is left to gain, as of the last Advance.
  bool idle() const {
    return line_.flights().empty() && !promotions_.running() && !joint_rounds_.running();
  }

  uint32_t sweeps() const { return sweeps_; }
  const RuleCounts& rule_counts() const { return rule_counts_; }
  // Requires a task that has been attached.
  const TaskProgress& progress(TaskKey key) const { return tasks_.at(key).progress; }
  bool IsResting(TaskKey key) const { return !tasks_.at(key).open_level; }
  // The progress that has changed since the last call.
  std::map<TaskKey, TaskProgress> TakeChanged();
  bool has_changed() const { return !changed_.empty(); }

 private:
  struct TaskState {
    // Null while it is dormant.
    std::shared_ptr<const Task> task;
    TaskProgress progress;
    // What earlier runs left unfinished. Unlike progress.unfinished, it does not depend on timing.
    std::vector<UnfinishedJob> inherited;
    TaskClaim claim;
    bool is_exact = false;
    // The steps of its passes since its last level.
    uint64_t passed = 0;
    // The level at which open_tasks_ counts it, if it is open.
    std::optional<uint32_t> open_level;
    JobLine::Tickets tickets;
  };

  // Brings a task's tickets into line with its state.
  void Review(TaskKey key);
  void Plan();
  void Launch(const Ticket& ticket, uint64_t steps);

  // False if the next in line is not done.
  bool ApplyNext();
  void Apply(const Ticket& ticket, Outcome outcome);
  void Apply(JointRounds::Result result);
  void Charge(TaskKey key, uint64_t steps, double cpu_seconds);
  // Gives the learner what a job of `steps` has found for a task.
  Changes Absorb(TaskKey key, std::vector<Candidate> found, const PriceList& prices,
                 uint64_t steps);
  // For a task whose best program was found by a job of `steps`.
  uint32_t RestLevel(const Candidate& best, uint64_t steps) const;
  void RecordSearch(TaskKey key, Pass pass, const JobLine::Flight& flight);
  void OnNewLibrary();
  void CountSweeps();

  Learner& learner_;
  Pool& pool_;
  const Options options_;
  std::optional<int> sweep_limit_;
  uint64_t memory_ = 0;

  std::map<TaskKey, TaskState> tasks_;
  DormantTasks dormant_;
  std::set<TaskKey> changed_;
  std::array<size_t, budget::kLevels> open_tasks_ = {};  // By level.
  uint32_t sweeps_;
  // That any attached task has reached, up to the limit on sweeps.
  uint32_t highest_level_ = 0;
  RuleCounts rule_counts_;
  uint64_t version_;
  uint64_t steps_this_run_ = 0;

  Prospects prospects_;
  Claims claims_;

  JobLine line_;
  PromotionTimer promotions_;
  JointRounds joint_rounds_;
};

}  // namespace levin
