#include "scheduler/learning/knowledge.h"

#include <algorithm>
#include <utility>

#include "interpreter/rewrite.h"
#include "scheduler/learning/description.h"

namespace levin {
namespace {

constexpr size_t kProgramsKept = 4;

bool RanksBefore(const Candidate& a, const Candidate& b) {
  if (Better(a.verdict, b.verdict)) return true;
  return !Better(b.verdict, a.verdict) && a.program.hash() < b.program.hash();
}

bool SameCandidate(const Candidate& a, const Candidate& b) {
  return a.program == b.program && a.verdict.bits == b.verdict.bits &&
         a.verdict.misses == b.verdict.misses;
}

}  // namespace

Vocabulary PlainVocabulary(const Knowledge& knowledge) {
  Vocabulary vocabulary = knowledge.background->vocabulary;
  if (knowledge.noisy) vocabulary.doubt_bits = kCommonDoubtBits;
  return vocabulary;
}

Vocabulary PricedEntries(const Knowledge& knowledge) {
  Vocabulary vocabulary = PlainVocabulary(knowledge);
  for (const LibraryEntry& entry : knowledge.library.entries()) {
    if (entry.origin == LibraryEntry::Origin::kDefined) continue;
    vocabulary.functions.push_back(
        {entry.function, CallBits(entry, knowledge.library.entries().size())});
  }
  return vocabulary;
}

void Reprice(Knowledge& knowledge) {
  PriceList prices(PricedEntries(knowledge));
  for (const LibraryEntry& entry : knowledge.library.entries()) {
    if (entry.origin == LibraryEntry::Origin::kSolution)
      prices.SetRepeatBits(*entry.function, RepeatBits(entry.function, prices));
  }
  knowledge.prices = std::make_shared<const PriceList>(std::move(prices));
}

bool SetPrograms(KnownTask& known, std::vector<Candidate> programs) {
  std::ranges::sort(programs, RanksBefore);
  const BestPrograms& before = *known.best_programs;
  BestPrograms after{.programs = {},
                     .nearest_miss = std::nullopt,
                     .solved_sweep = before.solved_sweep,
                     .improved_sweep = before.improved_sweep};
  for (Candidate& candidate : programs) {
    if (candidate.verdict.fit == Verdict::Fit::kMiss) {
      if (after.programs.empty()) after.nearest_miss = std::move(candidate);
      break;
    }
    const bool repeated = std::ranges::any_of(
        after.programs, [&](const Candidate& kept) { return kept.program == candidate.program; });
    if (!repeated && after.programs.size() < kProgramsKept) {
      after.programs.push_back(std::move(candidate));
    }
  }
  if (std::ranges::equal(before.Candidates(), after.Candidates(), SameCandidate)) return false;

  if (after.best() == nullptr) {
    // The library must hear that its entry no longer solves the task.
    known.fresh = !known.entry.empty() && (known.fresh || before.best() != nullptr);
  } else if (before.best() == nullptr || !SameCandidate(*before.best(), *after.best())) {
    known.fresh = true;
  }
  known.best_programs = std::make_shared<const BestPrograms>(std::move(after));
  return true;
}

Candidate Rejudge(const Knowledge& knowledge, KnownTask& known, const Candidate& earlier,
                  Term program) {
  known.unjudged = known.unjudged || known.task == nullptr;
  Verdict verdict =
      known.task == nullptr ? earlier.verdict : Judge(*known.task, program, *knowledge.prices);
  return {std::move(program), std::move(verdict)};
}

Candidate AtCurrentPrices(const Knowledge& knowledge, KnownTask& known, Candidate candidate,
                          const PriceList& judged_by) {
  const Term& program = candidate.program;
  const PriceList& prices = *knowledge.prices;
  if (judged_by.Bits(program) == prices.Bits(program) &&
      judged_by.RepeatBits(program) == prices.RepeatBits(program) &&
      (candidate.verdict.misses.empty() || judged_by.doubt_bits() == prices.doubt_bits())) {
    return candidate;
  }
  return Rejudge(knowledge, known, candidate, program);
}

void RejudgeRepriced(Knowledge& knowledge, const PriceList& judged_by) {
  for (auto& [key, known] : knowledge.tasks) {
    std::vector<Candidate> programs;
    for (const Candidate& candidate : known.best_programs->Candidates())
      programs.push_back(AtCurrentPrices(knowledge, known, candidate, judged_by));
    SetPrograms(known, std::move(programs));
  }
}

bool FitsAsWell(const Verdict& a, const Verdict& b) {
  return a.fit <= b.fit && a.misses.size() <= b.misses.size();
}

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
  return entry != nullptr && !IsSuperseded(*entry);
}

Term InlineStrangers(const Term& term, const Library& library) {
  return Inline(term, [&](const Function& callee) { return !IsCallable(library, callee); });
}

bool IsSuperseded(const LibraryEntry& entry) {
  return entry.origin == LibraryEntry::Origin::kSolution && entry.task == 0;
}

const LibraryEntry* OwnEntry(const Knowledge& knowledge, TaskKey key) {
  const LibraryEntry* entry = knowledge.library.Find(knowledge.tasks.at(key).entry);
  return entry != nullptr && entry->task == key ? entry : nullptr;
}

}  // namespace levin
