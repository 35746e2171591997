#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bank/listing.h"
#include "bank/problem.h"
#include "bank/store/rows.h"
#include "config/settings.h"
#include "scheduler/learning/learner.h"
#include "scheduler/search/rule.h"

namespace levin {

enum class Status : uint8_t { kSolved, kOverfit, kApproximate, kUnsolved, kInvalid };

inline constexpr std::array kStatuses = {Status::kSolved, Status::kOverfit, Status::kApproximate,
                                         Status::kUnsolved, Status::kInvalid};

std::string_view ToString(Status status);
std::optional<Status> ParseStatus(std::string_view text);

// One problem file, and what is known about it.
struct ProblemView {
  // Never null. It has a task unless it is invalid.
  ProblemPtr problem;
  TaskKey key = 0;
  Status status = Status::kUnsolved;
  // The indexes of the tests that the best program fails.
  std::vector<uint32_t> failed_tests;
  // Whether slow tests of the best program are still running. Until they end, the status is
  // `presumed`: that of the program before it, or of the last run.
  bool testing = false;
  Status presumed = Status::kUnsolved;

  // The best program and the runners-up, each with the examples that it misses, or else the nearest
  // miss. Never null.
  std::shared_ptr<const BestPrograms> best_programs;
  Spent spent;
  // Whether it gets no more search, until the library or the settings change.
  bool resting = false;

  const std::string& id() const { return problem->id; }
  // Requires a valid problem.
  const Task& task() const {
    assert(problem->task);
    return *problem->task;
  }
  // Null if there is none.
  const Term* program() const {
    return best_programs->best() == nullptr ? nullptr : &best_programs->best()->program;
  }
  size_t tests_passed() const {
    return program() == nullptr || testing ? 0 : problem->tests.size() - failed_tests.size();
  }
};

// A bank at one moment. It is immutable, so any thread may read it, and all that it shows has been
// committed. Snapshots share what has not changed between them.
struct Snapshot {
  // The most doublings that every open problem has had.
  uint32_t sweeps = 0;
  // In order of id.
  std::vector<std::shared_ptr<const ProblemView>> problems;
  // Never null. Retired entries are included.
  std::shared_ptr<const Catalogue> catalogue;
  // Never null.
  std::shared_ptr<const Settings> settings;
  // How many problems have each of kStatuses.
  std::array<size_t, kStatuses.size()> counts = {};
  // The sums of Spent over the tasks.
  uint64_t steps = 0;
  double cpu_seconds = 0;
  // As Event::bits.
  double bits = 0;
  // The `seq` of the last event that it reflects.
  uint64_t last_event = 0;

  // Empty unless an engine is running on the bank.
  std::vector<WorkerView> workers;
  RuleCounts rules;
  bool paused = false;
  // The sum of FootprintOf the problems, and under an engine the Remnants too.
  uint64_t footprint = 0;
  // The directory that they were read from. Empty while it has vanished.
  std::optional<FileIdentity> directory;
  // Whether nothing is left to gain.
  bool idle = false;
  // Trouble that does not stop the engine, such as a broken levin.yaml or a bank that has vanished.
  std::vector<std::string> warnings;

  size_t count(Status status) const { return counts[static_cast<size_t>(status)]; }
  const Library& library() const { return catalogue->library; }
  const Scope& scope() const { return library().scope(); }

  // Null if there is none.
  const ProblemView* Find(std::string_view id) const;
  // The problems that share a task, in order of id. Takes time in step with the bank.
  std::vector<const ProblemView*> ProblemsOf(std::span<const TaskKey> keys) const;

  // A program for that problem, as text that scope() parses.
  std::string Text(const ProblemView& view, const Term& program) const;
  // Why no program can exist for an unsolved problem, if that can be known.
  std::optional<std::string> Obstacle(const ProblemView& view) const;
};

}  // namespace levin
