#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "bank/store/event.h"
#include "config/settings.h"
#include "scheduler/engine/decision.h"
#include "scheduler/engine/query.h"
#include "scheduler/engine/snapshot.h"
#include "scheduler/search/rule.h"

namespace levin {

struct EngineOptions {
  enum class Mode : uint8_t {
    // Works on `problem_file` alone, with the bank's settings and library unless `location.bank` is
    // empty. It stores nothing.
    kSolve,
    // Works on the bank as it is at the start.
    kLearn,
    // Follows the bank as it changes, and waits when nothing is left to gain.
    kServe,
    // Searches nothing: Run only carries out the decisions that were made before it.
    kAmend,
  };

  Mode mode = Mode::kLearn;
  Location location;
  std::filesystem::path problem_file;
  // If set, it stands for `problem_file`. It must be valid.
  ProblemPtr problem;
  // Someone is waiting, who can add an example. So a program is challenged only briefly.
  bool hasty = false;
  Overrides overrides;
  // Counted from the construction of the engine.
  std::optional<std::chrono::milliseconds> time;
  // Counted from the start of the process, over all threads and ranks.
  std::optional<std::chrono::milliseconds> cpu_time;
  // As Engine::Stop, but it also cuts short the construction.
  std::stop_token stop;
  uint64_t seed = 0;
  LearningOptions learning;
  RuleSet without = 0;
  // Another bank, or its state directory, whose library and weights to start from.
  std::optional<std::filesystem::path> from;
};

enum class StopReason : uint8_t { kNothingToGain, kTime, kRequested };

// Sweeps a bank: the loop behind `solve`, `learn` and `serve`. Any thread may call any method,
// except that Run is called once.
class Engine {
 public:
  // Called on Run's thread with each new snapshot and the events since the last, all committed. It
  // must be quick, and may call the engine.
  using Listener = std::function<void(const Snapshot&, std::span<const Event>)>;

  // Locks the state directory, reads the bank and publishes a first snapshot. If it is stopped or
  // out of time meanwhile, the snapshot has only the problems that were read. Throws StateError, or
  // InputError, as for a bank that does not fit in the cap on memory or, in kSolve, a wrong file.
  explicit Engine(EngineOptions options);
  ~Engine();

  // Works until there is a reason to stop, and commits all that was found. Throws StateError.
  StopReason Run(const Listener& listener = {});

  // These return at once. Stop also works before Run, but not from a signal handler.
  void Stop();
  void Pause();
  void Resume();

  // These return at once too. Each future is ready when snapshot() shows the effect, unless Run
  // ends first.
  // Takes in a problem that SaveProblem has written, without waiting for the watcher.
  std::future<void> Submit(ProblemPtr problem);
  // Looks at these files of the bank now, be they changed or gone. Requires kServe.
  std::future<void> Reread(std::set<std::string> files);
  // The effect outlives a power cut. The future throws InputError if it cannot be done.
  std::future<void> Decide(Decision decision);

  // The latest. Takes constant time.
  std::shared_ptr<const Snapshot> snapshot() const;
  // Up to `limit` events with a `seq` above `since`, oldest first, earlier runs included. Where
  // history was pruned there is a "gap". A subscriber needs only to keep the last `seq` it was
  // sent.
  std::vector<Event> EventsSince(uint64_t since, size_t limit) const;

 private:
  class Owner;
  std::unique_ptr<Owner> owner_;
};

}  // namespace levin
