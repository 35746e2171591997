#include "scheduler/learning/relinker.h"

#include <algorithm>
#include <functional>
#include <ranges>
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
    kept.features = gone.features;
    kept.convincing = gone.convincing;
    kept.margin = gone.margin;
    kept.disputed_bits = gone.disputed_bits;
  }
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

Term Redirect(const Term& term, absl::FunctionRef<FunctionPtr(const FunctionPtr&)> choose) {
  return Transform(term, [&](const Term& node) {
    if (node.kind() != Term::Kind::kCall || !node.function()->is_defined()) return node;
    FunctionPtr callee = choose(node.function());
    if (callee == nullptr || callee == node.function() || callee->arity() != node.children().size())
      return node;
    return Term::Call(std::move(callee), {node.children().begin(), node.children().end()});
  });
}

bool IsCallable(const Library& library, const Function& function) {
  const LibraryEntry* entry = library.Find(function.id());
  return entry != nullptr && !entry->is_old_version();
}

Term InlineStrangers(const Term& term, const Library& library) {
  return Inline(term, [&](const Function& callee) { return !IsCallable(library, callee); });
}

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

std::optional<Candidate> Relinker::Relink(const Knowledge& knowledge, Answers& answers,
                                          const Candidate& earlier) {
  const PriceList& prices = *knowledge.prices();
  const std::optional<Term> program = Relink(earlier.program);
  if (redefines_) return program ? answers.Rejudge(earlier, *program, prices) : std::nullopt;
  if (program == earlier.program) return earlier;
  std::optional<Candidate> heir =
      program ? answers.Rewrite(earlier, *program, prices) : std::nullopt;
  if (heir && !(earlier.verdict.trusted && answers.task() != nullptr &&
                FindDisagreement(*answers.task(), earlier.program, heir->program))) {
    return heir;
  }
  // A successor only seemed to behave alike, so this caller keeps the old code for itself.
  return answers.Rejudge(earlier, InlineStrangers(earlier.program, knowledge.library()), prices);
}

void Relinker::Apply(Knowledge& knowledge, Library library) && {
  const bool changes = redefines_ || !successors_.empty() || !dissolved_.empty();
  if (changes) {
    for (auto& [key, known] : knowledge.tasks()) {
      const LibraryEntry* entry = knowledge.library().Find(known.entry);
      const FunctionPtr function = entry == nullptr ? nullptr : Resolve(entry->function);
      known.entry = function == nullptr ? 0 : function->id();
    }
    Refill(library, knowledge.library());
    knowledge.library() = std::move(library);
  }
  knowledge.Reprice();
  if (!changes) return;
  for (KnownTask& known : std::views::values(knowledge.tasks()))
    known.answers.Revise(
        [&](const Candidate& one) { return Relink(knowledge, known.answers, one); });
}

}  // namespace levin
