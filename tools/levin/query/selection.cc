#include "tools/levin/query/selection.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "interpreter/behaviour.h"
#include "interpreter/errors.h"
#include "interpreter/inference.h"
#include "interpreter/rewrite.h"
#include "scheduler/learning/relinker.h"
#include "tools/levin/display/text.h"
#include "tools/levin/query/entries.h"
#include "tools/levin/query/present.h"

namespace levin::exports {
namespace {

constexpr size_t kMaxListedIds = 5;

// What is wrong with a problem's program, to follow "The program".
std::string_view Flaw(Status status) {
  if (status == Status::kOverfit) return "fails a test";
  return status == Status::kApproximate ? "misses some examples" : "";
}

std::string Description(const ProblemView& view) {
  return view.problem->description.empty()
             ? fmt::format("Learnt from the examples of {}.", view.id())
             : view.problem->description;
}

// Empty if the problem's program can be relied on.
std::string Caution(const ProblemView& view) {
  if (view.status == Status::kSolved && view.best_programs->trusted()) return "";
  if (view.status == Status::kSolved)
    return fmt::format("NOT TRUSTED: the examples of {} leave room for other programs.", view.id());
  return fmt::format("NOT TRUSTED: it {} of {}.", Flaw(view.status), view.id());
}

void NoteLeftOut(const Snapshot& snapshot, std::vector<std::string>& notes) {
  for (const Status status : kStatuses) {
    if (status == Status::kSolved) continue;
    std::vector<std::string_view> ids;
    for (const auto& view : snapshot.problems) {
      if (view->status == status && snapshot.catalogue->PinOf(view->id()) == nullptr)
        ids.push_back(view->id());
    }
    if (ids.empty()) continue;
    const std::string count = Plural(ids.size(), fmt::format("{} problem", ToString(status)));
    if (ids.size() > kMaxListedIds) {
      ids.resize(kMaxListedIds);
      ids.emplace_back("...");
    }
    notes.push_back(fmt::format("left out {}: {}", count, fmt::join(ids, ", ")));
  }
}

class Selector {
 public:
  Selector(const Snapshot& snapshot, LoneCalls lone_calls)
      : snapshot_(snapshot),
        library_(snapshot.library()),
        lone_calls_(lone_calls),
        names_(snapshot.scope()),
        module_(snapshot.scope()) {
    for (const LibraryEntry& entry : library_.entries()) {
      if (!entry.retired) by_code_.emplace(entry.function->code().hash(), entry.function);
    }
    for (const auto& view : snapshot.problems) {
      if (view->program() != nullptr) problems_.emplace(view->key, view.get());
    }
    MoveNames();
  }

  void AddEverything() {
    whole_ = true;
    for (const LibraryEntry& entry : library_.entries()) {
      if (!entry.retired && !entry.is_old_version() && HasName(*entry.function))
        module_.Add(Prepare(entry.function));
    }
    for (const auto& view : snapshot_.problems) {
      if (view->status == Status::kSolved || IsPinned(*view)) AddProblem(*view);
    }
  }

  void AddNamed(const std::string& word, std::vector<std::string>& notes) {
    const ProblemView* view = FindByIdOrName(snapshot_, word);
    if (view == nullptr) {
      const LibraryEntry* entry = library_.Find(word);
      if (entry == nullptr)
        throw InputError(fmt::format("no problem or library function is called '{}'", word));
      module_.Add(Prepare(entry->function));
    } else if (FunctionOf(*view) == nullptr) {
      notes.push_back(fmt::format("left out {}, which is {}", word, ToString(view->status)));
    } else {
      AddProblem(*view);
      if (view->status == Status::kSolved || IsPinned(*view)) return;
      notes.push_back(fmt::format("{} is {}: its program {}", word, ToString(view->status),
                                  Flaw(view->status)));
    }
  }

  Module Finish() && {
    for (Routine& routine : module_.routines()) Describe(routine);
    return std::move(module_);
  }

 private:
  bool IsPinned(const ProblemView& view) const {
    return snapshot_.catalogue->PinOf(view.id()) != nullptr;
  }
  bool HasName(const Function& function) const {
    return names_.Find(names_.NameOf(function)) != nullptr;
  }

  // The problem's pinned or best program, as a library entry if there is one. Null if it has none.
  FunctionPtr FunctionOf(const ProblemView& view) const {
    const FunctionPtr pin = snapshot_.catalogue->PinOf(view.id());
    if (pin == nullptr && view.program() == nullptr) return nullptr;
    const Term& program = pin != nullptr ? pin->code() : *view.program();
    const Type type = pin != nullptr ? pin->type() : view.task().type;
    const auto entry = by_code_.find(program.hash());
    const bool fits = entry != by_code_.end() && entry->second->code() == program &&
                      Unify(entry->second->type(), type).has_value();
    return fits ? entry->second : Function::Define(program, type);
  }

  // A name means what `eval` gives for it, even if the library has not caught up.
  void MoveNames() {
    const auto& ids = snapshot_.catalogue->problem_ids;
    for (const auto& [name, id] : std::map(ids.begin(), ids.end())) {
      const ProblemView* view = snapshot_.Find(id);
      if (view == nullptr) continue;
      const FunctionPtr function = FunctionOf(*view);
      if (function == nullptr) {
        names_.Unbind(name);
      } else if (function != names_.Find(name)) {
        names_.Bind(name, function);
      }
    }
  }

  // Whether a reader gains by seeing `function` on its own.
  bool IsSharedIdea(const Function& function) const {
    const LibraryEntry* entry = library_.Find(function.id());
    if (entry == nullptr || entry->is_old_version() || !HasName(function)) return false;
    if (entry->origin == LibraryEntry::Origin::kDefined || SureRoleOf(entry->function)) return true;
    return UsageOf(snapshot_, *entry).uses > 1 &&
           (entry->origin == LibraryEntry::Origin::kMined || entry->convincing);
  }

  // `function` as it is to be exported, under its name.
  FunctionPtr Prepare(const FunctionPtr& function) {
    if (const auto found = prepared_.find(function->id()); found != prepared_.end())
      return found->second;
    const LibraryEntry* entry = library_.Find(function->id());
    Term code = function->code();
    if (lone_calls_ == LoneCalls::kWrittenOut &&
        (entry == nullptr || entry->origin != LibraryEntry::Origin::kDefined)) {
      Term plain = Inline(code, [&](const Function& callee) { return !IsSharedIdea(callee); });
      // Two problems that are one function keep a name each.
      if (!whole_ || !by_code_.contains(plain.hash())) code = std::move(plain);
    }
    code = Redirect(code, [&](const FunctionPtr& callee) { return Prepare(callee); });
    FunctionPtr result =
        code == function->code() ? function : Function::Define(code, function->type());
    if (originals_.emplace(result->id(), function).second)
      module_.Name(result, names_.NameOf(*Named(function, "helper")));
    return prepared_[function->id()] = std::move(result);
  }

  // Gives `function` a free name like `stem`, unless it has one.
  FunctionPtr Named(FunctionPtr function, const std::string& stem) {
    while (!HasName(*function)) {
      const size_t number = ++tried_[stem];
      const std::string name = number == 1 ? stem : fmt::format("{}-{}", stem, number);
      if (names_.Find(name) == nullptr) names_.Bind(name, function);
    }
    return function;
  }

  void AddProblem(const ProblemView& view) {
    const std::string name = ToValidName(view.problem->name);
    const FunctionPtr original = Named(FunctionOf(view), name);
    const FunctionPtr function = Prepare(original);
    const FunctionPtr pin = snapshot_.catalogue->PinOf(view.id());
    Routine& routine = module_.Add(function);
    if (routine.title.empty()) {
      // A user may have renamed it.
      const std::string given = names_.NameOf(*original);
      const auto named = snapshot_.catalogue->problem_ids.find(given);
      const bool is_renamed = named != snapshot_.catalogue->problem_ids.end() &&
                              named->second == view.id() && given != name &&
                              !given.starts_with(name + "-");
      routine.title = is_renamed ? given : view.problem->name;
      routine.description =
          pin != nullptr ? fmt::format("The pinned program of {}.", view.id()) : Description(view);
    }
    // To pin a program is to vouch for it.
    if (pin == nullptr && routine.caution.empty()) routine.caution = Caution(view);
    module_.AddSolution(
        {view.id(), function, pin != nullptr ? pin->type() : view.task().type, view.problem});
  }

  // Says where a library entry comes from.
  void Describe(Routine& routine) const {
    const LibraryEntry* entry = library_.Find(originals_.at(routine.function->id())->id());
    if (entry == nullptr) return;
    routine.origin = entry->origin;
    if (entry->origin == LibraryEntry::Origin::kDefined) routine.title.clear();
    if (!routine.description.empty()) return;
    if (entry->origin == LibraryEntry::Origin::kMined) {
      routine.description = "A pattern that several programs share.";
    } else if (const auto found = problems_.find(entry->task); found != problems_.end()) {
      const ProblemView& view = *found->second;
      routine.caution = Caution(view);
      routine.description = *view.program() == entry->function->code()
                                ? Description(view)
                                : fmt::format("An earlier program for {}.", view.id());
    }
  }

  const Snapshot& snapshot_;
  const Library& library_;
  LoneCalls lone_calls_;
  bool whole_ = false;
  // The names of the functions before they are prepared.
  Scope names_;
  // For each stem, how many names have been tried.
  absl::flat_hash_map<std::string, size_t> tried_;
  Module module_;
  absl::flat_hash_map<uint64_t, FunctionPtr> by_code_;
  absl::flat_hash_map<TaskKey, const ProblemView*> problems_;
  // By the id of the original, and back.
  absl::flat_hash_map<uint64_t, FunctionPtr> prepared_;
  absl::flat_hash_map<uint64_t, FunctionPtr> originals_;
};

}  // namespace

Module Select(const Snapshot& snapshot, std::span<const std::string> words, LoneCalls lone_calls,
              std::vector<std::string>& notes) {
  Selector selector(snapshot, lone_calls);
  if (words.empty()) {
    selector.AddEverything();
    NoteLeftOut(snapshot, notes);
  }
  absl::flat_hash_set<std::string> seen;
  for (const std::string& word : words) {
    if (seen.insert(word).second) selector.AddNamed(word, notes);
  }
  return std::move(selector).Finish();
}

}  // namespace levin::exports
