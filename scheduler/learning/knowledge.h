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

struct KnownTask {
  // Null for a task that was restored and has not been added since.
  std::shared_ptr<const Task> task;
  // What its problems want its solution called, and the latest of those. Empty while there is no
  // `task`.
  std::set<std::string> names;
  std::string name;
  // Those that the entry has been given, perhaps with a suffix.
  std::set<std::string> granted;
  Traits traits = 0;
  // Never null.
  std::shared_ptr<const BestPrograms> best_programs = NoPrograms();
  // A name of the library entry that solves it, or empty. Several tasks may share an entry.
  std::string entry;
  // Whether the best program or the names have changed since the library last took it in.
  bool fresh = false;
  // Whether a problem in the bank has it now.
  bool present = false;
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

// Ranks `programs` and makes the best few the task's own. Returns whether anything changed.
bool SetPrograms(KnownTask& known, std::vector<Candidate> programs);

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

// Whether a program may call `function`. A superseded solution must be written out instead, or its
// callers would get its code for the price of a name, and nothing would pay for the rest.
bool IsCallable(const Library& library, const Function& function);

// Writes out each callee that is not callable.
Term InlineStrangers(const Term& term, const Library& library);

// Whether `entry` was a task's solution until a different one took its place.
bool IsSuperseded(const LibraryEntry& entry);

// The entry that was made from the task's own program, or null.
const LibraryEntry* OwnEntry(const Knowledge& knowledge, TaskKey key);

}  // namespace levin
