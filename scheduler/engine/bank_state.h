#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bank/scanner.h"
#include "bank/store/rows.h"
#include "scheduler/engine/decision.h"
#include "scheduler/engine/engine.h"
#include "scheduler/engine/event_log.h"
#include "scheduler/engine/job_planner.h"
#include "scheduler/engine/problem_table.h"
#include "scheduler/engine/remnants.h"

namespace levin {

// All that a running engine knows of its bank: the problems, what has been learnt, what is planned
// and what has happened. It does no I/O, and belongs to one thread at a time.
class BankState {
 public:
  // Goes on from what a store holds. `bank` is a first scan, and `imported` is the records of
  // another bank, if any. Throws StateError if records are damaged. Any thread may call
  // `wake`, when Advance has something to do.
  BankState(const EngineOptions& options, Pool& pool, std::function<void()> wake, Rows stored,
            uint64_t last_event, const BankChanges& bank, const std::vector<Record>& imported);

  void Apply(const BankChanges& changes);
  // Returns whether anything was known of the word. Throws InputError if it cannot be done.
  bool Decide(const Decision& decision);
  // See JobPlanner.
  bool Advance();
  void NoteBarrenShares() { planner_.NoteBarrenShares(); }
  void Drain();

  const Settings& settings() const { return *settings_; }
  uint64_t bank_bytes() const { return problems_.footprint() + remnants_.bytes(); }
  const Remnants& remnants() const { return remnants_; }
  bool idle() const { return idle_; }
  // Whether there is something to commit that someone may be waiting for, or just effort spent.
  bool has_news() const { return bank_changed_ || new_events() > 0; }
  size_t new_events() const { return event_log_.new_events(); }
  bool has_progress() const { return planner_.has_changed(); }

  // What has changed since the last call, and the snapshot to publish once that is committed.
  struct Batch {
    Rows rows;
    std::vector<Event> events;
    std::shared_ptr<Snapshot> snapshot;
  };
  Batch TakeBatch();

 private:
  void SetSettings(std::shared_ptr<const Settings> settings);
  // `welcome` gives new tasks a head start.
  void ReplaceProblems(const BankChanges& changes, bool welcome);
  void Attach(TaskKey key, const std::vector<ProblemPtr>& arrivals);
  // Null if no problem has that id, or gives that name to its solution.
  const ProblemView* FindProblem(const std::string& word) const;
  bool Forget(const std::string& word);
  void Report(const Changes& changes);
  void ReportTested();
  double CpuSeconds() const { return earlier_cpu_seconds_ + pool_.CpuSeconds(); }
  std::string NameOf(uint64_t entry) const;
  std::vector<std::string> Warnings() const;

  const Pool& pool_;
  const double earlier_cpu_seconds_;
  std::shared_ptr<const Settings> settings_;
  Learner learner_;
  ProblemTable problems_;
  EventLog event_log_;
  Remnants remnants_;
  JobPlanner planner_;

  std::vector<std::string> forgotten_;
  std::string settings_error_;
  Coverage coverage_;
  bool drained_ = false;
  // The problem whose attempt was too long for this run.
  std::optional<std::string> too_long_;
  bool bank_changed_ = false;
  bool idle_ = false;
};

// The learner's records, moved out of a store's rows.
std::vector<Record> TakeRecords(Rows& rows);

// What a search may use under `settings`.
Background BackgroundOf(const Settings& settings);

}  // namespace levin
