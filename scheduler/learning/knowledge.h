#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "scheduler/learning/answers.h"
#include "scheduler/learning/background.h"
#include "scheduler/learning/library.h"

namespace levin {

class Guide;

// A problem that has or had some task, and the name that follows it from one solution to the next.
struct ProblemName {
  enum class State : uint8_t { kPresent, kDeleted, kEdited };

  std::string wanted;
  // What the library calls the solution: `wanted`, perhaps with a suffix, or what a user chose.
  // Empty before the solution is adopted, and once the name has gone on to another.
  std::string given;
  // Not stored: a problem counts as deleted until it is added.
  State state = State::kDeleted;

  friend bool operator==(const ProblemName&, const ProblemName&) = default;
};

struct KnownTask {
  // Whether a problem in the bank has it now.
  bool present() const;
  // Whether the name that a problem was given means this task's entry.
  bool HasName(const Library& library, const ProblemName& name) const;
  void SetProblem(const Library& library, const std::string& id, const std::string& wanted,
                  ProblemName::State state);

  Answers answers;
  // By id.
  std::map<std::string, ProblemName> problems;
  // The other tasks that its problems have had.
  std::set<TaskKey> other_versions;
  // The Function::id() of the library entry that solves it, or 0. Several tasks may share one.
  uint64_t entry = 0;
};

// All that a Learner holds. A copy can be worked on by another thread. Every defined function that
// a program or an entry calls is in the library.
class Knowledge {
 public:
  using Tasks = std::map<TaskKey, KnownTask>;
  struct Summary {
    // Tells whether a background is the one that all this was learnt under, and what it defines.
    uint64_t background_hash = 0;
    std::set<std::string> defined;
    // Grows with each change that teaches the search something.
    uint64_t version = 0;
    // The price of a wrong example in this bank.
    int mistake_bits = kMistakeBits;
    // The kinds of learning that the last promotion did.
    LearningOptions learnt_with;
    // A hash of each library that was imported.
    std::vector<uint64_t> imports;
  };

  Knowledge(Background background, Library library, Tasks tasks, Summary summary, Guide guide);

  const Background& background() const { return *background_; }
  const Summary& summary() const { return summary_; }
  const Guide& guide() const { return *guide_; }
  // What description lengths are measured by.
  const std::shared_ptr<const PriceList>& prices() const { return prices_; }
  const Tasks& tasks() const { return tasks_; }
  Tasks& tasks() { return tasks_; }
  const Library& library() const { return library_; }
  // Call Reprice after changing it.
  Library& library() { return library_; }

  // What a search may use without the library, and with every learned entry: see description.h.
  Vocabulary PlainVocabulary() const;
  Vocabulary PricedEntries() const;
  // Whether the entry was made from the task's own program.
  bool OwnsEntry(TaskKey key) const;
  bool IsPresent(TaskKey key) const { return tasks_.contains(key) && tasks_.at(key).present(); }

  void Reprice();
  // Makes the task's own entry, if any, an old version of the solution of `heir`.
  void Disown(TaskKey key, TaskKey heir);
  // Retires exactly those entries that are neither wanted for themselves nor called. With `reuse`,
  // every task's solution is wanted. Old versions and removed definitions go altogether.
  void SettleRetirement(bool reuse);
  void SetMistakeBits(int bits) { summary_.mistake_bits = bits; }
  void SetGuide(Guide guide);
  void NotePromotion(LearningOptions options, bool added_entries);

  // Moves to another background, and returns whether it differs. Programs call the new definitions
  // of the same names, and a removed one lasts, renamed, while it is called.
  bool Rebase(Background background);
  // Adds another bank's entries, and takes its guide if that has had more training. Returns false
  // if that was done before.
  bool Import(const Knowledge& other);

 private:
  void DropUncalled();

  std::shared_ptr<const Background> background_;
  Library library_;
  Tasks tasks_;
  Summary summary_;
  std::shared_ptr<const Guide> guide_;
  std::shared_ptr<const PriceList> prices_;
};

}  // namespace levin
