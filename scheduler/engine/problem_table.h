#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "absl/functional/function_ref.h"
#include "scheduler/engine/snapshot.h"
#include "scheduler/engine/test_run.h"

namespace levin {

// The problems of a bank, each with its status. This is the only place where tests are run, and
// nothing flows from here back to the search.
class ProblemTable {
 public:
  // Waits for all tests, however slow.
  ProblemTable() = default;
  // Leaves slow tests to another thread, which calls `on_tested` when TakeTested has something.
  explicit ProblemTable(std::function<void()> on_tested)
      : runner_(std::in_place, std::move(on_tested)) {}

  // Requires that no problem has that id. It starts with what is known of its task.
  void Add(ProblemPtr problem, TaskKey key, Status presumed = Status::kUnsolved);
  // Says what is known of a task before its first problem is added, which saves updating that.
  void Expect(TaskKey key, std::shared_ptr<const BestPrograms> best_programs, const Spent& spent,
              bool resting);
  // Requires that a problem has that id.
  void Remove(const std::string& id);

  // Null if there is none. Valid until the next change.
  const ProblemView* Find(const std::string& id) const;
  // The ids of the problems that have this task, oldest first.
  const std::list<std::string>& IdsOf(TaskKey key) const;
  // The highest of their priorities. Requires that there is such a problem.
  int PriorityOf(TaskKey key) const { return tasks_.at(key).priorities.rbegin()->first; }

  // These apply to every problem that has the task.
  void Update(TaskKey key, const std::shared_ptr<const BestPrograms>& best_programs);
  void Update(TaskKey key, const Spent& spent, bool resting);

  // Settles the status of the problems whose slow tests have ended, and returns their ids.
  std::vector<std::string> TakeTested();
  // How many problems are `testing`.
  size_t testing() const { return test_runs_.size(); }

  size_t count(Status status) const { return counts_[static_cast<size_t>(status)]; }
  // The sum of FootprintOf the problems.
  uint64_t footprint() const { return footprint_; }
  // Sets the problems, their counts and the sums of their effort.
  void Fill(Snapshot& snapshot) const;

 private:
  // What the problems of one task have in common.
  struct Twins {
    std::list<std::string> ids;
    // How many have each.
    std::map<int, size_t> priorities;
    std::shared_ptr<const BestPrograms> best_programs = NoPrograms();
    Spent spent;
    bool resting = false;
  };
  struct Member {
    std::shared_ptr<const ProblemView> view;
    // In its task's `ids`, if it is valid.
    std::list<std::string>::iterator place;
  };

  void Change(const std::string& id, absl::FunctionRef<void(ProblemView&)> change);
  void SetBestPrograms(ProblemView& view, const std::shared_ptr<const BestPrograms>& best_programs);

  std::map<std::string, Member> problems_;
  absl::node_hash_map<TaskKey, Twins> tasks_;
  std::array<size_t, kStatuses.size()> counts_ = {};
  uint64_t footprint_ = 0;
  // The runs that runner_ has, by id.
  std::map<std::string, std::shared_ptr<TestRun>> test_runs_;
  std::optional<TestRunner> runner_;
};

}  // namespace levin
