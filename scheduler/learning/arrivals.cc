#include "scheduler/learning/arrivals.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "interpreter/inference.h"

namespace levin {
namespace {

bool CallsOnlyEntries(const Term& program, const Library& library) {
  return std::ranges::all_of(
      Callees(program), [&](const FunctionPtr& callee) { return IsCallable(library, *callee); });
}

// Calls what now bears each departed callee's name if the program still fits, and otherwise writes
// the callees out in full. Gives nothing if one is a recursive definition that has changed.
std::optional<Candidate> Modernise(const Knowledge& knowledge, const FormerNames& former,
                                   KnownTask& known, const Candidate& candidate) {
  const Library& library = knowledge.library;
  const Term renamed = Redirect(candidate.program, [&](const FunctionPtr& callee) -> FunctionPtr {
    const auto found = former.find(callee->id());
    const LibraryEntry* heir = found == former.end() ? nullptr : library.Find(found->second);
    return heir == nullptr ? nullptr : heir->function;
  });
  if (CallsOnlyEntries(renamed, library) &&
      (known.task == nullptr || TryInferType(renamed, known.task->type))) {
    Candidate updated = Rejudge(knowledge, known, candidate, renamed);
    if (FitsAsWell(updated.verdict, candidate.verdict)) return updated;
  }
  const Term alone = InlineStrangers(candidate.program, library);
  if (!CallsOnlyEntries(alone, library)) return std::nullopt;
  return Rejudge(knowledge, known, candidate, alone);
}

}  // namespace

void NoteDepartures(const Library& before, const Library& after, FormerNames& former) {
  for (const LibraryEntry& entry : before.entries()) {
    if (after.Find(entry.function->id()) == nullptr) former[entry.function->id()] = entry.name();
  }
}

bool AddPrograms(const Knowledge& knowledge, const FormerNames& former, KnownTask& known,
                 std::vector<Candidate> found, const PriceList& judged_by) {
  const std::span<const Candidate> kept = known.best_programs->Candidates();
  std::vector<Candidate> programs(kept.begin(), kept.end());
  for (Candidate& candidate : found) {
    std::optional<Candidate> current =
        CallsOnlyEntries(candidate.program, knowledge.library)
            ? AtCurrentPrices(knowledge, known, std::move(candidate), judged_by)
            : Modernise(knowledge, former, known, candidate);
    // A program that is known already keeps its verdict.
    if (current && !known.best_programs->Has(current->program)) {
      programs.push_back(std::move(*current));
    }
  }
  return SetPrograms(known, std::move(programs), Source::kSearch);
}

}  // namespace levin
