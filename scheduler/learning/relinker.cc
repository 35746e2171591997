#include "scheduler/learning/relinker.h"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "interpreter/inference.h"
#include "interpreter/rewrite.h"
#include "scheduler/learning/naming.h"

namespace levin {
namespace {

using EntriesById = absl::flat_hash_map<uint64_t, LibraryEntry>;

// Makes one entry of two whose functions have become the same.
void FoldInto(LibraryEntry& kept, const LibraryEntry& gone) {
  kept.names.insert(kept.names.end(), gone.names.begin(), gone.names.end());
  if (IsPlaceholder(kept.name()))
    std::ranges::stable_partition(kept.names, std::not_fn(IsPlaceholder));
  kept.retired = kept.retired && gone.retired;
  kept.sweep = std::min(kept.sweep, gone.sweep);
  if (kept.task == 0) {
    kept.task = gone.task;
    if (gone.task != 0) kept.former_task = 0;
    kept.traits = gone.traits;
    kept.convincing = gone.convincing;
    kept.margin = gone.margin;
  }
}

bool CanTakeOver(const KnownTask& known, const Candidate& relinked, const Candidate& earlier) {
  return FitsAsWell(relinked.verdict, earlier.verdict) &&
         !(earlier.verdict.trusted && known.task != nullptr &&
           FindDisagreement(*known.task, earlier.program, relinked.program));
}

void AddWithCallees(uint64_t id, EntriesById& waiting, Library& library) {
  auto node = waiting.extract(id);
  if (node.empty()) return;
  for (const FunctionPtr& callee : Callees(node.mapped().function->code())) {
    AddWithCallees(callee->id(), waiting, library);
  }
  library.Add(std::move(node.mapped()));
}

}  // namespace

bool Relinker::Forward(uint64_t id, FunctionPtr successor) {
  if (successors_.contains(id) || Reaches(*successor, id)) return false;
  successors_[id] = std::move(successor);
  return true;
}

bool Relinker::Reaches(const Function& function, uint64_t id) const {
  absl::flat_hash_set<uint64_t> seen;
  std::vector<const Function*> open = {&function};
  while (!open.empty()) {
    const Function* next = open.back();
    open.pop_back();
    if (next->id() == id) return true;
    if (!next->is_defined() || !seen.insert(next->id()).second) continue;
    if (const auto found = successors_.find(next->id()); found != successors_.end()) {
      open.push_back(found->second.get());
    }
    for (const FunctionPtr& callee : Callees(next->code())) open.push_back(callee.get());
  }
  return false;
}

FunctionPtr Relinker::Resolve(const FunctionPtr& function) {
  if (const auto found = resolved_.find(function->id()); found != resolved_.end()) {
    return found->second;
  }
  FunctionPtr result;
  if (const auto found = successors_.find(function->id()); found != successors_.end()) {
    result = Resolve(found->second);
  } else if (const std::optional<Term> code = Relink(function->code())) {
    if (*code == function->code()) {
      result = function;
    } else if (TryInferType(*code, function->type())) {
      result = Function::Define(*code, function->type());
    }
  }
  return resolved_[function->id()] = result;
}

std::optional<Term> Relinker::Relink(const Term& term) {
  const Term inlined = dissolved_.empty() ? term : Inline(term, [&](const Function& callee) {
    return dissolved_.contains(callee.id());
  });
  bool broken = false;
  Term relinked = Redirect(inlined, [&](const FunctionPtr& callee) {
    FunctionPtr resolved = Resolve(callee);
    broken = broken || resolved == nullptr || resolved->arity() != callee->arity();
    return resolved;
  });
  if (broken) return std::nullopt;
  return relinked;
}

void Relinker::Refill(Library& library, const Library& before) {
  EntriesById waiting;
  // Where two entries become one, the one that was not forwarded is the one that stays.
  for (const bool forwarded : {false, true}) {
    for (const LibraryEntry& entry : before.entries()) {
      if (successors_.contains(entry.function->id()) != forwarded) continue;
      const FunctionPtr function = Resolve(entry.function);
      if (function == nullptr) continue;
      const auto [place, is_new] = waiting.try_emplace(function->id(), entry);
      place->second.function = function;
      if (!is_new) FoldInto(place->second, entry);
    }
  }
  for (const LibraryEntry& entry : before.entries()) {
    if (const FunctionPtr function = Resolve(entry.function)) {
      AddWithCallees(function->id(), waiting, library);
    }
  }
}

void Relinker::RelinkPrograms(const Knowledge& knowledge, KnownTask& known) {
  const std::span<const Candidate> earlier = known.best_programs->Candidates();
  std::vector<Candidate> programs;
  bool changed = false;
  for (const Candidate& candidate : earlier) {
    const std::optional<Term> program = Relink(candidate.program);
    if (!redefines_ && program == candidate.program) {
      programs.push_back(candidate);
      continue;
    }
    changed = true;
    std::optional<Candidate> relinked;
    if (program && (known.task == nullptr || TryInferType(*program, known.task->type))) {
      relinked = Rejudge(knowledge, known, candidate, *program);
    }
    if (!redefines_ && !(relinked && CanTakeOver(known, *relinked, candidate))) {
      // A successor only seemed to behave alike, so this caller keeps the old code for itself.
      const Term alone = InlineStrangers(candidate.program, knowledge.library);
      relinked = Rejudge(knowledge, known, candidate, alone);
    }
    if (relinked) programs.push_back(std::move(*relinked));
  }
  if (changed) SetPrograms(known, std::move(programs));
}

void Relinker::Apply(Knowledge& knowledge, Library library) && {
  const bool changes = redefines_ || !successors_.empty() || !dissolved_.empty();
  if (changes) {
    for (auto& [key, known] : knowledge.tasks) {
      const LibraryEntry* entry = knowledge.library.Find(known.entry);
      const FunctionPtr function = entry == nullptr ? nullptr : Resolve(entry->function);
      known.entry = function == nullptr ? 0 : function->id();
    }
    Refill(library, knowledge.library);
    knowledge.library = std::move(library);
  }
  Reprice(knowledge);
  if (!changes) return;
  for (auto& [key, known] : knowledge.tasks) RelinkPrograms(knowledge, known);
}

}  // namespace levin
