#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "scheduler/snapshot.h"

namespace levin {

// The problems of a bank, each with its status. This is the only place where tests are run, and
// nothing flows from here back to the search.
class Roster {
 public:
  // Requires that no problem has that id. Its standing is empty until Update.
  void Add(ProblemPtr problem, TaskKey key);
  // Requires that a problem has that id.
  void Remove(const std::string& id);

  // Null if there is none. Valid until the next change.
  const ProblemView* Find(const std::string& id) const;
  // The ids of the problems that have this task.
  std::span<const std::string> IdsOf(TaskKey key) const;

  // These apply to every problem that has the task.
  void Update(TaskKey key, const std::shared_ptr<const Standing>& standing);
  void Update(TaskKey key, const Spent& spent, bool resting);

  size_t count(Status status) const { return counts_[static_cast<size_t>(status)]; }
  // An estimate of the memory that the problems take, with what is learnt from them.
  uint64_t bytes() const { return bytes_; }
  // Sets the problems, their counts and the sums of their effort.
  void Fill(Snapshot& snapshot) const;

 private:
  struct Sharers {
    std::vector<std::string> ids;
    Spent spent;
  };

  void Change(TaskKey key, const std::function<void(ProblemView&)>& change);

  std::map<std::string, std::shared_ptr<const ProblemView>> problems_;
  absl::flat_hash_map<TaskKey, Sharers> tasks_;
  std::array<size_t, kStatuses.size()> counts_ = {};
  uint64_t bytes_ = 0;
};

}  // namespace levin
