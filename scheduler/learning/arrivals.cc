#include "scheduler/learning/arrivals.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "scheduler/learning/relinker.h"

namespace levin {
namespace {

bool CallsOnlyEntries(const Term& program, const Library& library) {
  return std::ranges::all_of(
      Callees(program), [&](const FunctionPtr& callee) { return IsCallable(library, *callee); });
}

// Calls what now bears each departed callee's name if the program still fits, and otherwise writes
// the callees out in full. Gives nothing if one is a recursive definition that has changed.
std::optional<Candidate> Modernise(const Knowledge& knowledge, const FormerNames& former,
                                   Answers& answers, const Candidate& candidate) {
  const Library& library = knowledge.library();
  const Term renamed = Redirect(candidate.program, [&](const FunctionPtr& callee) -> FunctionPtr {
    const auto found = former.find(callee->id());
    const LibraryEntry* heir = found == former.end() ? nullptr : library.Find(found->second);
    return heir == nullptr ? nullptr : heir->function;
  });
  if (CallsOnlyEntries(renamed, library)) {
    if (auto updated = answers.Rewrite(candidate, renamed, *knowledge.prices())) return updated;
  }
  const Term alone = InlineStrangers(candidate.program, library);
  if (!CallsOnlyEntries(alone, library)) return std::nullopt;
  return answers.Rejudge(candidate, alone, *knowledge.prices());
}

}  // namespace

void NoteDepartures(const Library& before, const Library& after, FormerNames& former) {
  for (const LibraryEntry& entry : before.entries()) {
    if (after.Find(entry.function->id()) == nullptr) former[entry.function->id()] = entry.name();
  }
}

bool AddPrograms(const Knowledge& knowledge, const FormerNames& former, Answers& answers,
                 std::vector<Candidate> found, const PriceList& judged_by) {
  std::vector<Candidate> programs;
  for (Candidate& candidate : found) {
    std::optional<Candidate> current =
        CallsOnlyEntries(candidate.program, knowledge.library())
            ? answers.Reprice(std::move(candidate), judged_by, *knowledge.prices())
            : Modernise(knowledge, former, answers, candidate);
    if (current) programs.push_back(std::move(*current));
  }
  return answers.Add(std::move(programs), *knowledge.prices());
}

}  // namespace levin
