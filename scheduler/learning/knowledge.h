#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "interpreter/library.h"
#include "interpreter/task.h"
#include "interpreter/vocabulary.h"
#include "scheduler/learning/background.h"
#include "scheduler/learning/best_programs.h"
#include "scheduler/learning/traits.h"

namespace levin {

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

  // Null for a task that was restored and has not been added since.
  std::shared_ptr<const Task> task;
  // By id.
  std::map<std::string, ProblemName> problems;
  // The other tasks that its problems have had.
  std::set<TaskKey> other_versions;
  // The hash of its sketch, or 0.
  uint64_t sketch = 0;
  Traits traits = 0;
  // Never null.
  std::shared_ptr<const BestPrograms> best_programs = NoPrograms();
  // The Function::id() of the library entry that solves it, or 0. Several tasks may share one.
  uint64_t entry = 0;
  // Whether the best program or the names have changed since the library last took it in.
  bool fresh = false;
  // Whether the programs have changed while there was no `task` to judge them by.
  bool unjudged = false;
};

// All that a Learner holds. A copy can be worked on by another thread.
//
// Every defined function that a program or an entry calls is in the library.
struct Knowledge {
  std::shared_ptr<const Background> background = std::make_shared<const Background>();
  // Tells whether a background is the one that all this was learnt under.
  uint64_t background_hash = 0;
  // The names that it defines.
  std::set<std::string> defined;
  Library library;
  // What description lengths are measured by. See Reprice.
  std::shared_ptr<const PriceList> prices;
  std::map<TaskKey, KnownTask> tasks;
  // Grows with each promotion that teaches the search something.
  uint64_t version = 0;
  // Whether wrong examples are common in this bank.
  bool noisy = false;
  // The kinds of learning that the last promotion did.
  LearningOptions learnt_with;
  // A hash of each library that was imported.
  std::vector<uint64_t> imports;
};

// What a search may use without the library.
Vocabulary PlainVocabulary(const Knowledge& knowledge);
// That with every learned entry, at the prices in description.h.
Vocabulary PricedEntries(const Knowledge& knowledge);

// Brings `prices` up to date with the background and the library.
void Reprice(Knowledge& knowledge);

// Where programs come from: from the task's own, rewritten or priced anew, or also from a search.
enum class Source : uint8_t { kRewrite, kSearch };

// Ranks `programs` and makes the best few the task's own. Returns whether anything changed.
//
// If the task's best program is trusted, the first of `programs` is that one, as it is now written.
// It gives way only to an exact program that behaves like it, or to a new one that is clearly
// shorter. So no change in the library can change what it computes.
bool SetPrograms(KnownTask& known, std::vector<Candidate> programs,
                 Source source = Source::kRewrite);

// Whether two programs give the same values and failures, near the examples and far from them.
bool BehaveAlikeOn(const Task& task, const Term& a, const Term& b);

// The verdict on `program`, which takes the place of `earlier` and should behave like it.
Candidate Rejudge(const Knowledge& knowledge, KnownTask& known, const Candidate& earlier,
                  Term program);

// `candidate`, judged again if its price is no longer what it was under `judged_by`.
Candidate AtCurrentPrices(const Knowledge& knowledge, KnownTask& known, Candidate candidate,
                          const PriceList& judged_by);
// Does that to every task's programs, and ranks them again.
void RejudgeRepriced(Knowledge& knowledge, const PriceList& judged_by);

// Whether `a` gets no more examples wrong than `b`.
bool FitsAsWell(const Verdict& a, const Verdict& b);

// Calls choose(callee) in place of each defined callee, unless that is null or has another arity.
Term Redirect(const Term& term, absl::FunctionRef<FunctionPtr(const FunctionPtr&)> choose);

// Whether a new program may call `function`. An old version must be written out instead, or its
// callers would get its code for the price of a name, and nothing would pay for the rest.
bool IsCallable(const Library& library, const Function& function);

// Writes out each callee that is not callable.
Term InlineStrangers(const Term& term, const Library& library);

// Whether `entry` was a task's solution until a different one took its place.
bool IsSuperseded(const LibraryEntry& entry);

// Makes `entry` an old version of the solution of `heir`. It lasts for as long as it is called.
void Supersede(LibraryEntry& entry, TaskKey heir);

// Whether `entry` is or was a solution of the task, or of another version of one of its problems.
bool IsVersionOf(const LibraryEntry& entry, TaskKey key, const KnownTask& known);

// Whether the name that a problem was given means its task's entry.
bool HasName(const Library& library, const KnownTask& known, const ProblemName& name);

// The entry that was made from the task's own program, or null.
const LibraryEntry* OwnEntry(const Knowledge& knowledge, TaskKey key);

}  // namespace levin
