#include "tools/levin/export/module.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "interpreter/errors.h"
#include "interpreter/inference.h"
#include "scheduler/engine/snapshot.h"
#include "tools/levin/display/text.h"

namespace levin::exports {
namespace {

constexpr size_t kMaxListedIds = 5;

// What is wrong with a problem's program, to follow "The program".
std::string_view Flaw(Status status) {
  if (status == Status::kOverfit) return "fails a test";
  return status == Status::kApproximate ? "misses some examples" : "";
}

std::string Description(const ProblemView& view) {
  if (view.status == Status::kSolved) {
    return view.problem->description.empty()
               ? fmt::format("Learnt from the examples of {}.", view.id())
               : view.problem->description;
  }
  return fmt::format("Learnt for {}, but {}.", view.id(), Flaw(view.status));
}

// Finds the function that a problem's program is: a library entry if there is one, or a new one.
class ProgramFinder {
 public:
  explicit ProgramFinder(const Library& library) {
    for (const LibraryEntry& entry : library.entries()) {
      if (!entry.retired) entries_.emplace(entry.function->code().hash(), entry.function);
    }
  }

  FunctionPtr Find(const ProblemView& view) const {
    const Term& program = *view.program();
    const Type type = view.task().type;
    const auto entry = entries_.find(program.hash());
    const bool fits = entry != entries_.end() && entry->second->code() == program &&
                      Unify(entry->second->type(), type).has_value();
    return fits ? entry->second : Function::Define(program, type);
  }

 private:
  absl::flat_hash_map<uint64_t, FunctionPtr> entries_;
};

void AddProblem(const ProblemView& view, const ProgramFinder& finder, Module& module) {
  const FunctionPtr function = finder.Find(view);
  Routine& routine = module.Add(function, view.problem->name);
  if (routine.title.empty()) {
    routine.title = view.problem->name;
    routine.description = Description(view);
  }
  module.AddSolution({view.id(), function, view.task().type});
}

void NoteLeftOut(const Snapshot& snapshot, std::vector<std::string>& notes) {
  for (const Status status : kStatuses) {
    if (status == Status::kSolved) continue;
    std::vector<std::string_view> ids;
    for (const auto& view : snapshot.problems) {
      if (view->status == status) ids.push_back(view->id());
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

void AddEverything(const Snapshot& snapshot, Module& module) {
  for (const LibraryEntry& entry : snapshot.library().entries()) {
    if (!entry.retired) module.Add(entry.function);
  }
  const ProgramFinder finder(snapshot.library());
  for (const auto& view : snapshot.problems) {
    if (view->status == Status::kSolved) AddProblem(*view, finder, module);
  }
}

void AddNamed(const Snapshot& snapshot, std::span<const std::string> words, Module& module,
              std::vector<std::string>& notes) {
  const ProgramFinder finder(snapshot.library());
  absl::flat_hash_map<std::string, int> mentions;
  for (const std::string& word : words) {
    if (++mentions[word] > 1) continue;
    const ProblemView* view = snapshot.Find(word);
    if (view == nullptr) {
      const LibraryEntry* entry = snapshot.library().Find(word);
      if (entry == nullptr) {
        throw InputError(fmt::format("no problem or library function is called '{}'", word));
      }
      module.Add(entry->function);
    } else if (view->program() == nullptr) {
      notes.push_back(fmt::format("left out {}, which is {}", word, ToString(view->status)));
    } else {
      AddProblem(*view, finder, module);
      if (view->status == Status::kSolved) continue;
      notes.push_back(fmt::format("{} is {}: its program {}", word, ToString(view->status),
                                  Flaw(view->status)));
    }
  }
}

// Says where each library entry comes from.
void DescribeEntries(const Snapshot& snapshot, Module& module) {
  absl::flat_hash_map<TaskKey, const ProblemView*> problems;
  for (const auto& view : snapshot.problems) {
    if (view->program() != nullptr) problems.emplace(view->key, view.get());
  }
  for (Routine& routine : module.routines()) {
    const LibraryEntry* entry = snapshot.library().Find(routine.function->id());
    if (entry == nullptr) continue;
    routine.origin = entry->origin;
    if (entry->origin == LibraryEntry::Origin::kDefined) routine.title.clear();
    if (!routine.description.empty()) continue;
    if (entry->origin == LibraryEntry::Origin::kMined) {
      routine.description = "A pattern that several programs share.";
    } else if (const auto found = problems.find(entry->task); found != problems.end()) {
      const ProblemView& view = *found->second;
      routine.description = *view.program() == routine.function->code()
                                ? Description(view)
                                : fmt::format("An earlier program for {}.", view.id());
    }
  }
}

}  // namespace

Routine& Module::Add(const FunctionPtr& function, std::string_view name) {
  Routine& routine = routines_[Place(function, name)];
  routine.is_dependency = false;
  return routine;
}

size_t Module::Place(const FunctionPtr& function, std::string_view name) {
  if (const auto place = places_.find(function->id()); place != places_.end()) return place->second;
  for (const FunctionPtr& callee : Callees(function->code())) Place(callee, {});

  std::string label = scope_.NameOf(*function);
  if (scope_.Find(label) == nullptr) {
    const std::string stem = ToValidName(name.empty() ? "helper" : name);
    int& suffix = suffixes_.try_emplace(stem, 1).first->second;
    for (label = stem; scope_.Find(label) != nullptr;) label = fmt::format("{}-{}", stem, ++suffix);
    scope_.Bind(label, function);
  }
  places_.emplace(function->id(), routines_.size());
  routines_.push_back({function, std::move(label), "", std::nullopt, "", true});
  return routines_.size() - 1;
}

std::vector<std::string> Module::ClaimNames(NameTable& names) const {
  std::vector<std::string> claimed(routines_.size());
  for (size_t i = 0; i < routines_.size(); ++i) {
    if (!routines_[i].title.empty()) claimed[i] = names.Claim(routines_[i].title);
  }
  for (size_t i = 0; i < routines_.size(); ++i) {
    if (claimed[i].empty()) claimed[i] = names.Claim(routines_[i].name);
  }
  return claimed;
}

Module Select(const Snapshot& snapshot, std::span<const std::string> words,
              std::vector<std::string>& notes) {
  Module module(snapshot.scope());
  if (words.empty()) {
    AddEverything(snapshot, module);
    NoteLeftOut(snapshot, notes);
  } else {
    AddNamed(snapshot, words, module, notes);
  }
  DescribeEntries(snapshot, module);
  return module;
}

}  // namespace levin::exports
