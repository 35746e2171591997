#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "interpreter/task.h"
#include "interpreter/vocabulary.h"
#include "scheduler/learning/background.h"
#include "scheduler/learning/best_programs.h"
#include "scheduler/learning/catalogue.h"
#include "scheduler/learning/erasure.h"
#include "scheduler/learning/pricing.h"
#include "scheduler/learning/records.h"
#include "scheduler/search/attempt.h"

namespace levin {

// What one call changed, in an order that does not vary.
struct Changes {
  // Tasks whose BestPrograms changed in any way.
  std::vector<TaskKey> tasks;
  // Those of them for which a search found a better best program. Rewrites do not count.
  std::vector<TaskKey> improved;
  // Mined entries that were admitted, or that stopped paying. By Function::id(), which a later
  // rewrite may change; names last.
  std::vector<uint64_t> promoted;
  std::vector<uint64_t> retired;
};

// What Learner::Forget did. The sets are empty if it knew nothing of the word.
struct Erasure : Erased {
  Changes changes;
};

class Promotion;

// Keeps a bank's tasks and what is learnt from them, and leaves the rest to Pricer, Promotion and
// UnsavedRecords. It does no I/O, belongs to one thread at a time, and depends only on the order of
// the calls made on it.
class Learner {
 public:
  // Starts from `records`, in any order. They may have been made under another background: see
  // SetBackground. Throws StateError if they are damaged.
  Learner(Background background, LearningOptions options, std::span<const Record> records = {});
  // Starts from `records`, under the background that they were made with. For queries.
  explicit Learner(std::span<const Record> records);
  ~Learner();

  // Keeps every program that still fits its task, with changed definitions in their new meaning.
  // Programs of tasks that have not been added yet are checked when they are.
  Changes SetBackground(Background background);
  // Takes over the library and weights of another bank's records. Doing so again changes nothing.
  Changes Import(std::span<const Record> records);

  // Says that the problem `id` now has `task`, and wants its solution called `name`. If the task
  // has no program, it starts with any that an earlier version of the problem had and that still
  // fits.
  TaskKey AddProblem(std::shared_ptr<const Task> task, const std::string& id,
                     std::string_view name);
  // For a problem that was added. The task keeps its programs, and the library its solution.
  void RemoveProblem(TaskKey key, const std::string& id);
  // Drops a task's programs. Its solution stays only for as long as it is called.
  Changes RemoveTask(TaskKey key);
  // Never null; empty for an unknown task. Immutable, so any thread may keep it.
  std::shared_ptr<const BestPrograms> BestProgramsOf(TaskKey key) const;

  // Erases a deleted problem or a function: see Erase, which also says what it throws. Requires
  // that the bank's problems have been added.
  Erasure Forget(const std::string& word, std::span<const TaskKey> tasks = {});
  // Keeps the task's present program as the problem's, whatever is learnt later. Pinning again
  // changes nothing. Throws InputError if there is no program. Requires an added task.
  void Pin(const std::string& id, TaskKey key);
  // Returns whether it was pinned.
  bool Unpin(const std::string& id);
  // Names a learned function. A solution's new name follows its problem; a mined function's old
  // name still runs. Throws InputError if there is no such function or the name cannot be had.
  Changes Rename(const std::string& from, const std::string& to);

  // How to share out `steps` on an added task: one Attempt for each, most promising first. The
  // fractions add up to at most 1.
  std::vector<Pricing> Pricings(TaskKey key, uint64_t steps, Pass pass) const;
  // Grows whenever the library or the weights change. It survives a restart.
  uint64_t version() const;
  // Whether a task, solved or not, that was last searched at `version` deserves a Pass::kLibrary.
  bool DeservesPass(TaskKey key, uint64_t version) const;
  // Whether an added task's solution is part of a frozen library, and so takes no other program.
  bool IsFrozen(TaskKey key) const;

  // Valid until the next change.
  const Knowledge& knowledge() const;
  LearningOptions options() const;

  // The prices to Judge by, on any thread. They change with the library.
  std::shared_ptr<const PriceList> prices() const;
  // Takes in what searches found. Cheap; ignores an unknown task.
  Changes Absorb(TaskKey key, std::vector<Candidate> found, const PriceList& judged_by,
                 uint32_t sweep);

  // The job that turns new solutions into library entries and weights, or null if there is nothing
  // to do. Planning it and doing it both take time in step with the size of the bank.
  std::shared_ptr<Promotion> PlanPromotion() const;
  // Uses up a job that has run. Tasks that have changed since the plan was made keep their
  // programs; if the library has, nothing happens.
  Changes Apply(Promotion& promotion, uint32_t sweep);

  // Built on demand, in time that grows with the library, and then shared until something changes.
  std::shared_ptr<const Catalogue> catalogue() const;
  // The length of every best explanation, and of the mined entries. Takes constant time.
  double description_bits() const;
  // How many tasks have a program.
  size_t program_count() const;
  // The names to print and parse programs by.
  const Scope& scope() const;

  // The records that have changed since the last call.
  std::vector<Record> TakeRecords();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace levin
