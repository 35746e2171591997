#pragma once

#include <string>

#include "absl/container/flat_hash_map.h"
#include "scheduler/learning/knowledge.h"

namespace levin {

// Keeps each problem's name on its present solution, for one pass over the tasks.
class NameGranter {
 public:
  explicit NameGranter(Knowledge& knowledge);

  // Whether any problem, present or deleted, still wants the task's solution named after it.
  static bool IsWanted(const KnownTask& known);

  // Makes `entry` the task's, adding it to the library if need be, under the names of the task's
  // problems. The solutions that those had before they were edited become old versions. Requires
  // IsWanted(known).
  void Grant(TaskKey key, KnownTask& known, const LibraryEntry& entry);

 private:
  void GrantTo(const std::string& id, ProblemName& name, const KnownTask& known,
               LibraryEntry entry);
  std::string Choose(const std::string& id, const ProblemName& name, uint64_t entry) const;
  // Returns the name that the problem's earlier solution had, if any.
  std::string TakeFromOtherVersions(const std::string& id, const KnownTask& known);
  void ReleaseOtherVersions(TaskKey key, const KnownTask& known);

  Knowledge& knowledge_;
  Library& library_;
  // The id of the present problem that has each name.
  absl::flat_hash_map<std::string, std::string> holders_;
};

// Gives a learned entry the name that a user has chosen. Throws InputError.
void RenameEntry(Knowledge& knowledge, const std::string& from, const std::string& to);

}  // namespace levin
