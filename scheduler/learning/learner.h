#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "interpreter/library.h"
#include "interpreter/task.h"
#include "interpreter/vocabulary.h"
#include "scheduler/learning/standing.h"
#include "scheduler/search/attempt.h"

namespace levin {

// What the user provides: the chosen primitives and the definitions.
struct Background {
  struct Definition {
    std::string name;
    FunctionPtr function;
  };

  // What a search may use without any learning, the definitions that are not hidden included.
  Vocabulary vocabulary;
  // Hidden ones too, each after those that it calls.
  std::vector<Definition> definitions;
};

// Switching a kind of learning off keeps what it has stored.
struct LearningOptions {
  bool reuse = true;
  bool mining = true;
  bool weights = true;
  // Use the library and weights, but change neither.
  bool frozen = false;
};

// One search of an attempt, and its part of the budget.
struct Pricing {
  std::shared_ptr<const Vocabulary> vocabulary;
  double fraction = 1;
};

enum class Pass : uint8_t {
  // A task's next level.
  kDeep,
  // A cheap second look, after the library has changed.
  kLibrary,
};

// What one call changed, in an order that does not vary.
struct Changes {
  // Tasks whose Standing changed in any way.
  std::vector<TaskKey> tasks;
  // Those of them for which a search found a better best program. Rewrites do not count.
  std::vector<TaskKey> improved;
  // Library entries, by Function::id().
  std::vector<uint64_t> promoted;
  std::vector<uint64_t> retired;
};

// A piece of what was learnt, for a store to keep as it is. An empty value deletes the key.
struct Record {
  std::string key;
  std::string value;
};

// The library at one moment, with what it is good for. Any thread may read it.
struct Catalogue {
  struct Usage {
    // The tasks whose best programs call the entry directly. See also Library::Callers.
    std::vector<TaskKey> tasks;
    // The number of those, and of its callers.
    uint32_t uses = 0;
    // How much longer they would all be without it, less its own definition if it was mined.
    double saved_bits = 0;
  };

  Library library;
  // One for each of library.entries().
  std::vector<Usage> usage;
};

class Promotion;

// Everything that is learnt from a bank: programs, library and weights. It does no I/O, belongs to
// one thread at a time, and depends only on the order of the calls made on it.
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

  // Adding a task again changes nothing. `name` only labels its solution.
  TaskKey AddTask(std::shared_ptr<const Task> task, std::string name);
  // Forgets a task's programs. Its solution stays in the library while anything calls it.
  Changes RemoveTask(TaskKey key);
  // Every task that was added or restored, and not removed.
  std::vector<TaskKey> Tasks() const;
  // Never null; empty for an unknown task. Immutable, so any thread may keep it.
  std::shared_ptr<const Standing> StandingOf(TaskKey key) const;

  // How to share out `steps` on an added task: one Attempt for each, most promising first. The
  // fractions add up to 1.
  std::vector<Pricing> Pricings(TaskKey key, uint64_t steps, Pass pass) const;
  // Grows whenever the library or the weights change. It survives a restart.
  uint64_t version() const;
  // Whether a task, solved or not, that was last searched at `version` deserves a Pass::kLibrary.
  bool DeservesPass(TaskKey key, uint64_t version) const;

  // The prices to Judge by, on any thread. They change only with the background.
  std::shared_ptr<const PriceList> prices() const;
  // Takes in what searches found. Cheap; ignores an unknown task.
  Changes Absorb(TaskKey key, std::vector<Candidate> found, uint32_t sweep);

  // The job that turns new solutions into library entries and weights, or null if there is nothing
  // to do. Ask after every round, and again after Apply until it is null or time is up.
  std::shared_ptr<Promotion> PlanPromotion() const;
  // Does the job's work, on any thread, without touching the learner. Returns false if stopped, and
  // then the job should be dropped: it will be planned again.
  static bool Run(Promotion& promotion, const Checkpoint& checkpoint);
  // Whatever has changed since the plan was made is left alone.
  Changes Apply(const Promotion& promotion, uint32_t sweep);

  // Built on demand, in time that grows with the library, and then shared until something changes.
  std::shared_ptr<const Catalogue> catalogue() const;
  // The names to print and parse programs by.
  const Scope& scope() const;

  // The records that have changed since the last call.
  std::vector<Record> TakeRecords();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace levin
