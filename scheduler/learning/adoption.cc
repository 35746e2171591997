#include "scheduler/learning/adoption.h"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "interpreter/behaviour.h"
#include "interpreter/inference.h"
#include "interpreter/rewrite.h"
#include "scheduler/judge/judge.h"
#include "scheduler/learning/naming.h"
#include "scheduler/learning/problem_names.h"
#include "scheduler/learning/relinker.h"

namespace levin {
namespace {

// A caller that is linked to a better solution is itself fresh, so adoption goes in waves.
constexpr int kMaxWaves = 8;

bool IsAsGeneral(Type type, Type other) { return Unify(type, other) == other; }

// Whether `function` gives what the task's best program gives, near the examples and far from them.
bool CanStandIn(const Knowledge& knowledge, const KnownTask& known, const FunctionPtr& function) {
  const Candidate& best = *known.answers.best();
  if (function->arity() != best.program.arity()) return false;
  const Term call = Observed(*known.answers.task(), Term::Reference(function));
  return TryInferType(call, known.answers.task()->type) &&
         search::Judge(*known.answers.task(), *knowledge.prices()).Examine(call).misses ==
             best.verdict.misses &&
         !FindDisagreement(*known.answers.task(), best.program, call) &&
         AgreeInTheWild(best.program, call, known.answers.task()->type);
}

// Makes the task the owner of its entry, unless another is that has as good a claim.
void Claim(Knowledge& knowledge, TaskKey key, const KnownTask& known) {
  LibraryEntry& entry = knowledge.library().Edit(known.entry);
  const bool is_ours =
      entry.task == 0 || entry.task == key || (known.present() && !knowledge.IsPresent(entry.task));
  if (!is_ours || entry.origin == LibraryEntry::Origin::kDefined) return;
  entry.task = key;
  entry.former_task = 0;
  if (known.answers.task() != nullptr) entry.features = FeaturesOf(*known.answers.task());
  entry.convincing = known.answers.programs()->convincing();
  entry.margin = static_cast<int32_t>(known.answers.best()->verdict.margin);
}

// One wave of adoptions.
class Adopter {
 public:
  Adopter(Knowledge& knowledge, LearningOptions options)
      : knowledge_(knowledge),
        library_(knowledge.library()),
        options_(options),
        names_(knowledge) {}

  void Run() && {
    for (auto& [key, known] : knowledge_.tasks()) {
      if (!IsDue(known)) continue;
      if (known.answers.best() != nullptr) Untangle(key, known);
      if (known.answers.best() != nullptr && NameGranter::IsWanted(known)) {
        Adopt(key, known);
      } else {
        // A changed definition has made its solution wrong, or an edit has overtaken it.
        Abandon(key);
      }
      known.answers.set_fresh(false);
    }
    PassOnSharedEntries(knowledge_);
    std::move(relinker_).Apply(knowledge_);
    MoveCallers();
  }

  static bool IsDue(const KnownTask& known) {
    return known.answers.fresh() && known.answers.task() != nullptr;
  }

 private:
  // Whether `function` is, or calls, any version of the task's solution.
  bool RestsOn(const Function& function, TaskKey key, const KnownTask& known) const {
    return std::ranges::any_of(library_.Dependencies({{function.id()}}), [&](uint64_t id) {
      const TaskKey owner = library_.Find(id)->owner();
      return owner == key || known.other_versions.contains(owner);
    });
  }

  // A program must not rest on its own earlier solution. No search is offered one, but two
  // searches that run together may each call the other's.
  void Untangle(TaskKey key, KnownTask& known) {
    known.answers.Revise([&](const Candidate& earlier) -> std::optional<Candidate> {
      const Term program = Inline(earlier.program, [&](const Function& callee) {
        return (knowledge_.OwnsEntry(key) && relinker_.Reaches(callee, known.entry)) ||
               RestsOn(callee, key, known);
      });
      if (program == earlier.program) return earlier;
      return known.answers.Rejudge(earlier, program, *knowledge_.prices());
    });
  }

  void Abandon(TaskKey key) {
    superseded_ = superseded_ || knowledge_.OwnsEntry(key);
    knowledge_.Disown(key, key);
  }

  void Adopt(TaskKey key, KnownTask& known) {
    const FunctionPtr function = Generalise(*known.answers.task(), known.answers.best()->program);
    LibraryEntry entry{.function = function,
                       .origin = LibraryEntry::Origin::kSolution,
                       .names = {},
                       .sweep = known.answers.programs()->improved_sweep,
                       .retired = !options_.reuse};
    if (known.entry != function->id()) {
      entry.behaviour = Fingerprint(function);
      const LibraryEntry* current = library_.Find(known.entry);
      if (current != nullptr && current->behaviour == entry.behaviour &&
          CanStandIn(knowledge_, known, current->function)) {
        entry.function = current->function;
        if (current->task == key && IsAsGeneral(function->type(), current->function->type()))
          relinker_.Forward(known.entry, function);
      } else {
        Abandon(key);
      }
    }
    names_.Grant(key, known, entry);
    Claim(knowledge_, key, known);
    NameDelegate(known);
  }

  // A mined function that solves a problem with its arguments in another order is named after it.
  void NameDelegate(const KnownTask& known) {
    const Term& program = known.answers.best()->program;
    const FunctionPtr delegate = Delegate(program);
    if (delegate == nullptr || program == Term::Reference(delegate)) return;
    const LibraryEntry* entry = library_.Find(delegate->id());
    const std::string& wanted = known.problems.begin()->second.wanted;
    if (entry->origin == LibraryEntry::Origin::kMined && IsPlaceholder(entry->name()) &&
        !IsPlaceholder(wanted)) {
      library_.Prefer(library_.Add({.function = delegate, .names = {wanted}}));
    }
  }

  // A guess that calls an old version is likelier to be right with the new one. A trusted program
  // stays as it is.
  void MoveCallers() {
    if (!superseded_) return;
    for (auto& [key, known] : knowledge_.tasks()) {
      if (known.answers.task() != nullptr && known.answers.best() != nullptr &&
          !known.answers.programs()->trusted())
        MovePrograms(key, known);
    }
  }

  void MovePrograms(TaskKey key, KnownTask& known) {
    const auto heir_of = [&](const FunctionPtr& callee) -> FunctionPtr {
      const auto former = knowledge_.tasks().find(library_.Find(callee->id())->former_task);
      if (former == knowledge_.tasks().end()) return nullptr;
      const LibraryEntry* heir = library_.Find(former->second.entry);
      return heir == nullptr || RestsOn(*heir->function, key, known) ? nullptr : heir->function;
    };
    known.answers.Revise([&](const Candidate& earlier) {
      const Term program = Redirect(earlier.program, heir_of);
      if (program == earlier.program) return earlier;
      const auto moved = known.answers.Rewrite(earlier, program, *knowledge_.prices());
      // No step makes a description longer, so the steps come to an end.
      return moved && !Better(earlier.verdict, moved->verdict) ? *moved : earlier;
    });
  }

  Knowledge& knowledge_;
  Library& library_;
  LearningOptions options_;
  NameGranter names_;
  Relinker relinker_;
  bool superseded_ = false;
};

// Equal fingerprints are only a hint, so the examples of `entry`'s task, if any, must agree.
bool CanReplace(const Knowledge& knowledge, const LibraryEntry& twin, const LibraryEntry& entry) {
  if (!IsAsGeneral(twin.function->type(), entry.function->type())) return false;
  if (entry.task == 0) return BehaveAlike(entry.function, twin.function);
  const auto found = knowledge.tasks().find(entry.task);
  return found != knowledge.tasks().end() && found->second.answers.task() != nullptr &&
         found->second.answers.best() != nullptr &&
         CanStandIn(knowledge, found->second, twin.function);
}

}  // namespace

void PassOnSharedEntries(Knowledge& knowledge) {
  for (const auto& [key, known] : knowledge.tasks()) {
    const LibraryEntry* entry = knowledge.library().Find(known.entry);
    if (entry == nullptr || entry->task != 0 || known.answers.best() == nullptr) continue;
    Claim(knowledge, key, known);
    for (const auto& [id, name] : known.problems) {
      if (entry->task == key && known.HasName(knowledge.library(), name))
        knowledge.library().Prefer(name.given);
    }
  }
}

FunctionPtr Generalise(const Task& task, const Term& program) {
  const Term code = Unobserved(task, program);
  const Type type = UnobservedType(task);
  // Left to itself, inference may guess the size of a tuple wrongly.
  const std::optional<Type> general = TryInferType(code);
  return Function::Define(code, general && IsAsGeneral(*general, type) ? *general : type);
}

void AdoptSolutions(Knowledge& knowledge, LearningOptions options) {
  const auto is_due = [](const auto& task) { return Adopter::IsDue(task.second); };
  for (int wave = 0; wave < kMaxWaves && std::ranges::any_of(knowledge.tasks(), is_due); ++wave)
    Adopter(knowledge, options).Run();
}

void MergeAlike(Knowledge& knowledge, const Library& before) {
  std::vector<const LibraryEntry*> entries;
  for (const LibraryEntry& entry : knowledge.library().entries()) {
    if (!entry.retired && !entry.is_old_version() &&
        entry.origin != LibraryEntry::Origin::kDefined) {
      entries.push_back(&entry);
    }
  }
  const auto is_new = [&](const LibraryEntry* entry) {
    const LibraryEntry* earlier = before.Find(entry->name());
    return earlier == nullptr || earlier->behaviour != entry->behaviour;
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
