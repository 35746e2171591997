#include "scheduler/learning/adoption.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "interpreter/behaviour.h"
#include "interpreter/inference.h"
#include "interpreter/rewrite.h"
#include "scheduler/learning/naming.h"
#include "scheduler/learning/relinker.h"

namespace levin {
namespace {

// A caller that is linked to a better solution is itself fresh, so adoption goes in waves.
constexpr int kMaxWaves = 8;

bool IsAsGeneral(Type type, Type other) { return Unify(type, other) == other; }

FunctionPtr Generalise(const Term& program, Type type) {
  // Left to itself, inference may guess the size of a tuple wrongly.
  const std::optional<Type> general = TryInferType(program);
  return Function::Define(program, general && IsAsGeneral(*general, type) ? *general : type);
}

// Whether `function` gives what the task's best program gives, near the examples and far from them.
bool CanStandIn(const Knowledge& knowledge, const KnownTask& known, const FunctionPtr& function) {
  const Candidate& best = *known.best_programs->best();
  if (function->arity() != best.program.arity()) return false;
  const Term call = Term::Reference(function);
  return TryInferType(call, known.task->type) &&
         Judge(*known.task, call, *knowledge.prices).misses == best.verdict.misses &&
         !FindDisagreement(*known.task, best.program, call) &&
         AgreeInTheWild(best.program, call, known.task->type);
}

// Makes the task the owner of its entry, unless another is.
void Claim(Library& library, TaskKey key, const KnownTask& known) {
  LibraryEntry& entry = library.Edit(library.Find(known.entry)->function->id());
  const bool is_ours =
      entry.task == 0 || entry.task == key || (known.fresh && known.names.contains(entry.name()));
  if (!is_ours || entry.origin == LibraryEntry::Origin::kDefined) return;
  entry.task = key;
  if (known.task != nullptr) entry.traits = known.traits;
  entry.convincing = known.best_programs->convincing();
  entry.margin = static_cast<int32_t>(known.best_programs->best()->verdict.margin);
}

// A wrong guess stays one even if it was also mined. If it is a real pattern it is mined again.
void Disown(LibraryEntry& entry) {
  entry.task = 0;
  if (!Lookalike(entry.function)) entry.origin = LibraryEntry::Origin::kSolution;
}

// One wave of adoptions.
class Adopter {
 public:
  Adopter(Knowledge& knowledge, LearningOptions options)
      : knowledge_(knowledge), library_(knowledge.library), options_(options) {}

  // Returns whether any task was fresh.
  bool Run() && {
    bool any = false;
    bool disowned = false;
    for (auto& [key, known] : knowledge_.tasks) {
      if (!known.fresh || known.task == nullptr) continue;
      any = true;
      if (known.best_programs->best() != nullptr) Untangle(key, known);
      if (known.best_programs->best() != nullptr) {
        Adopt(key, known);
      } else if (const LibraryEntry* own = OwnEntry(knowledge_, key)) {
        // A changed definition has made its solution wrong.
        Disown(library_.Edit(own->function->id()));
        disowned = true;
      }
      known.fresh = false;
    }
    if (!any) return false;
    std::move(relinker_).Apply(knowledge_);
    RedirectCallers();
    if (disowned || !superseded_.empty()) DissolveSuperseded(knowledge_);
    return true;
  }

 private:
  // A program must not rest on its own earlier solution, nor merely call the solution that its
  // problem had before it was edited.
  void Untangle(TaskKey key, KnownTask& known) {
    const LibraryEntry* own = OwnEntry(knowledge_, key);
    const LibraryEntry* namesake = library_.Find(known.name);
    std::vector<Candidate> programs = known.best_programs->programs;
    for (Candidate& candidate : programs) {
      const FunctionPtr delegate = Delegate(candidate.program);
      Term program = Inline(candidate.program, [&](const Function& callee) {
        return (own != nullptr && relinker_.Reaches(callee, own->function->id())) ||
               (delegate != nullptr && delegate->id() == callee.id() && namesake != nullptr &&
                namesake->origin != LibraryEntry::Origin::kDefined &&
                namesake->function->id() == callee.id());
      });
      if (program != candidate.program) {
        candidate = Rejudge(knowledge_, known, candidate, std::move(program));
      }
    }
    SetPrograms(known, std::move(programs));
  }

  void Adopt(TaskKey key, KnownTask& known) {
    const Candidate& best = *known.best_programs->best();
    const FunctionPtr function = Generalise(best.program, known.task->type);
    const LibraryEntry* current = library_.Find(known.entry);
    if (current == nullptr || current->function->id() != function->id()) {
      const uint64_t behaviour = Fingerprint(function);
      const LibraryEntry* own = OwnEntry(knowledge_, key);
      if (current == nullptr || current->behaviour != behaviour ||
          !CanStandIn(knowledge_, known, current->function)) {
        if (own != nullptr) {
          superseded_.emplace(own->name(), key);
          Disown(library_.Edit(own->function->id()));
        }
        known.entry = library_.Add({.function = function,
                                    .origin = LibraryEntry::Origin::kSolution,
                                    .names = {known.name},
                                    .behaviour = behaviour,
                                    .sweep = known.best_programs->improved_sweep,
                                    .retired = !options_.reuse});
        known.granted = {known.name};
      } else if (own != nullptr && IsAsGeneral(function->type(), own->function->type())) {
        relinker_.Forward(own->function->id(), function);
      }
    }
    Claim(library_, key, known);
    GrantNames(key, known);
    NameDelegate(known);
  }

  // A problem may be renamed, or have a twin with the same examples.
  void GrantNames(TaskKey key, KnownTask& known) {
    for (const std::string& name : known.names) {
      if (!known.granted.insert(name).second) continue;
      const LibraryEntry& entry = *library_.Find(known.entry);
      if (entry.task == key && name == known.name && library_.Find(name) != &entry) {
        library_.Rename(entry.function->id(), name);
      } else {
        library_.Add({.function = entry.function, .names = {name}});
      }
    }
  }

  // A mined function that solves a problem with its arguments in another order is named after it.
  void NameDelegate(const KnownTask& known) {
    const Term& program = known.best_programs->best()->program;
    const FunctionPtr delegate = Delegate(program);
    if (delegate == nullptr || program == Term::Reference(delegate)) return;
    const LibraryEntry* entry = library_.Find(delegate->id());
    if (entry->origin == LibraryEntry::Origin::kMined && IsPlaceholder(entry->name()) &&
        !IsPlaceholder(known.name)) {
      library_.Rename(delegate->id(), known.name);
    }
  }

  void RedirectCallers() {
    for (const auto& [name, key] : superseded_)
      former_owners_[library_.Find(name)->function->id()] = key;
    if (former_owners_.empty()) return;
    for (auto& [key, known] : knowledge_.tasks) {
      if (known.task != nullptr) RedirectPrograms(key, known);
    }
  }

  // Whether `function` rests on a solution of the task, or would once its callers have moved to the
  // newest. Around such a ring, each move would supersede the next solution, without end.
  bool LeadsTo(const FunctionPtr& function, TaskKey key) const {
    absl::flat_hash_set<uint64_t> seen;
    std::vector<FunctionPtr> open = {function};
    while (!open.empty()) {
      const FunctionPtr next = std::move(open.back());
      open.pop_back();
      if (!seen.insert(next->id()).second) continue;
      std::ranges::move(Callees(next->code()), std::back_inserter(open));
      const auto former = former_owners_.find(next->id());
      const TaskKey owner =
          former != former_owners_.end() ? former->second : library_.Find(next->id())->task;
      if (owner == key) return true;
      const auto known = knowledge_.tasks.find(owner);
      if (known != knowledge_.tasks.end() && known->second.best_programs->best() != nullptr)
        std::ranges::move(Callees(known->second.best_programs->best()->program),
                          std::back_inserter(open));
    }
    return false;
  }

  void RedirectPrograms(TaskKey key, KnownTask& known) {
    const auto successor_of = [&](const FunctionPtr& callee) -> FunctionPtr {
      const auto former = former_owners_.find(callee->id());
      if (former == former_owners_.end()) return nullptr;
      const FunctionPtr& successor =
          library_.Find(knowledge_.tasks.at(former->second).entry)->function;
      return LeadsTo(successor, key) ? nullptr : successor;
    };
    std::vector<Candidate> programs = known.best_programs->programs;
    for (Candidate& candidate : programs) {
      Term program = Redirect(candidate.program, successor_of);
      if (program == candidate.program || !TryInferType(program, known.task->type)) continue;
      Candidate redirected = Rejudge(knowledge_, known, candidate, std::move(program));
      if (FitsAsWell(redirected.verdict, candidate.verdict)) candidate = std::move(redirected);
    }
    if (!programs.empty()) SetPrograms(known, std::move(programs));
  }

  Knowledge& knowledge_;
  Library& library_;
  LearningOptions options_;
  Relinker relinker_;
  // The names of entries whose tasks now have solutions that behave differently.
  std::map<std::string, TaskKey> superseded_;
  // The same by id, once relinking has settled the ids.
  absl::flat_hash_map<uint64_t, TaskKey> former_owners_;
};

// Equal fingerprints are only a hint, so the examples of `entry`'s task, if any, must agree.
bool CanReplace(const Knowledge& knowledge, const LibraryEntry& twin, const LibraryEntry& entry) {
  if (!IsAsGeneral(twin.function->type(), entry.function->type())) return false;
  if (entry.task == 0) return BehaveAlike(entry.function, twin.function);
  const auto found = knowledge.tasks.find(entry.task);
  return found != knowledge.tasks.end() && found->second.task != nullptr &&
         found->second.best_programs->best() != nullptr &&
         CanStandIn(knowledge, found->second, twin.function);
}

}  // namespace

void DissolveSuperseded(Knowledge& knowledge) {
  // An entry that several tasks share outlives the one that it came from, under its heir's name.
  for (const auto& [key, known] : knowledge.tasks) {
    const LibraryEntry* entry = knowledge.library.Find(known.entry);
    if (entry == nullptr || known.best_programs->best() == nullptr) continue;
    if (IsSuperseded(*entry)) knowledge.library.Prefer(known.entry);
    Claim(knowledge.library, key, known);
  }
  Relinker relinker;
  for (const LibraryEntry& entry : knowledge.library.entries()) {
    if (IsSuperseded(entry)) relinker.Dissolve(entry.function->id());
  }
  std::move(relinker).Apply(knowledge);
}

void AdoptSolutions(Knowledge& knowledge, LearningOptions options) {
  for (int wave = 0; wave < kMaxWaves; ++wave) {
    if (!Adopter(knowledge, options).Run()) break;
  }
}

void MergeAlike(Knowledge& knowledge, const Library& before) {
  std::vector<const LibraryEntry*> entries;
  for (const LibraryEntry& entry : knowledge.library.entries()) {
    if (!entry.retired && !IsSuperseded(entry) && entry.origin != LibraryEntry::Origin::kDefined) {
      entries.push_back(&entry);
    }
  }
  const auto is_new = [&](const LibraryEntry* entry) {
    return before.Find(entry->name()) == nullptr;
  };
  std::ranges::sort(entries, {}, [&](const LibraryEntry* entry) {
    return std::tuple(entry->behaviour, is_new(entry), entry->function->code().size(),
                      entry->function->id());
  });

  Relinker relinker;
  const auto merge = [&](const LibraryEntry& entry, const LibraryEntry& twin) {
    return CanReplace(knowledge, twin, entry) &&
           relinker.Forward(entry.function->id(), twin.function);
  };
  const LibraryEntry* leader = nullptr;
  for (const LibraryEntry* entry : entries) {
    const bool alike = leader != nullptr && leader->behaviour == entry->behaviour;
    if (!alike || (is_new(entry) && !merge(*entry, *leader) && merge(*leader, *entry))) {
      leader = entry;
    }
  }
  std::move(relinker).Apply(knowledge);
}

}  // namespace levin
