// What a store holds, as plain values. docs/operation.md describes the tables.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace levin {

// The work that a task has had, earlier runs included.
struct Spent {
  // The doublings of its budget that were completed.
  uint32_t level = 0;
  uint64_t steps = 0;
  double cpu_seconds = 0;
  // Every program up to this cost has been tried, at the prices of the time.
  uint32_t searched_bits = 0;
  // RunState::cpu_seconds when a program first fitted.
  std::optional<double> first_solved_cpu_seconds = std::nullopt;

  friend bool operator==(const Spent&, const Spent&) = default;
};

// How far a task had come under other primitives or definitions, in case they return.
struct Shelved {
  uint64_t language = 0;
  uint32_t level = 0;
  uint32_t rest_level = 0;

  friend bool operator==(const Shelved&, const Shelved&) = default;
};

// A job that a run left half done.
struct UnfinishedJob {
  // Whether it is a pass with a changed library, and not a level.
  bool is_pass = false;
  uint64_t steps = 0;
  // Those that need not be run again, as ShareIds.
  std::vector<uint32_t> finished_shares;

  friend bool operator==(const UnfinishedJob&, const UnfinishedJob&) = default;
};

// Where the search on one task stands.
struct TaskProgress {
  Spent spent;
  // The level at which it rests if its best program is exact.
  uint32_t rest_level = 0;
  // The version of the library that it was last searched with.
  uint64_t version = 0;
  // The budget of its next pass with a changed library; 0 if none is due.
  uint64_t pass_steps = 0;
  // The examples that have ruled programs out, oldest first.
  std::vector<uint32_t> focus;
  // A problem that had this task. It stays after the file has changed.
  std::string id;
  // Deepest first.
  std::vector<Shelved> shelved;
  std::vector<UnfinishedJob> unfinished;
  // The most steps for one part of an attempt, where runs were too short for more. 0 is no limit.
  uint64_t part_steps = 0;

  friend bool operator==(const TaskProgress&, const TaskProgress&) = default;
};

// What the history last said of a problem, so that a restart does not say it again.
struct Announcement {
  std::string revision;
  // Empty deletes the row.
  std::string status;

  friend bool operator==(const Announcement&, const Announcement&) = default;
};

// A process that runs attempts.
struct WorkerView {
  int rank = 0;
  std::string host;
  uint32_t threads = 0;
  // How many parts of attempts it has finished in this run.
  uint64_t parts = 0;
};

// The last run on a bank, which may still be going.
struct RunState {
  uint32_t sweeps = 0;
  // Settings::language_hash, and the --primitives flag or "".
  uint64_t language = 0;
  std::string primitives;
  // The --memory flag or 0. It decides which files are too large.
  uint64_t memory = 0;
  // The CPU time of all runs, search or not.
  double cpu_seconds = 0;
  bool paused = false;
  bool idle = false;
  std::vector<WorkerView> workers;
};

// Either all that a store holds apart from its events, or the part that one commit changes.
struct Rows {
  RunState run;
  // The learner's records. An empty value deletes the row.
  std::map<std::string, std::string> learned;
  // By Hash(Task). One without an id deletes the row.
  std::map<uint64_t, TaskProgress> progress;
  // By the problem's id.
  std::map<std::string, Announcement> announcements;
  // Only in a commit: the ids and names to take out of the events.
  std::vector<std::string> forgotten;
};

}  // namespace levin
