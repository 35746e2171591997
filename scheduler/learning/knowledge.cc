#include "scheduler/learning/knowledge.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "interpreter/behaviour.h"
#include "interpreter/rewrite.h"
#include "scheduler/learning/description.h"

namespace levin {
namespace {

constexpr size_t kProgramsKept = 4;
// By how much the examples must favour a program that computes something else than a trusted one.
constexpr double kClearlyShorterBits = 3;

bool RanksBefore(const Candidate& a, const Candidate& b) {
  if (Better(a.verdict, b.verdict)) return true;
  return !Better(b.verdict, a.verdict) && a.program.hash() < b.program.hash();
}

bool SameCandidate(const Candidate& a, const Candidate& b) {
  return a.program == b.program && a.verdict.bits == b.verdict.bits &&
         a.verdict.misses == b.verdict.misses;
}

// Moves the first of the sorted `programs` that may stand in for `trusted` to the front.
void Defend(const Candidate& trusted, const KnownTask& known, Source source,
            std::vector<Candidate>& programs) {
  const auto heir = std::ranges::find_if(programs, [&](const Candidate& rival) {
    if (rival.program == trusted.program) return true;
    if (rival.verdict.fit != Verdict::Fit::kExact || known.task == nullptr) return false;
    const bool is_new = source == Source::kSearch && !known.best_programs->Has(rival.program);
    return (is_new && rival.verdict.bits + kClearlyShorterBits <= trusted.verdict.bits) ||
           BehaveAlikeOn(*known.task, trusted.program, rival.program);
  });
  std::rotate(programs.begin(), heir, heir + 1);
}

}  // namespace

bool KnownTask::present() const {
  return std::ranges::any_of(problems, [](const auto& problem) {
    return problem.second.state == ProblemName::State::kPresent;
  });
}

bool BehaveAlikeOn(const Task& task, const Term& a, const Term& b) {
  return !FindDisagreement(task, a, b) && AgreeInTheWild(a, b, task.type) &&
         Fingerprint(Function::Define(a, task.type)) == Fingerprint(Function::Define(b, task.type));
}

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

bool SetPrograms(KnownTask& known, std::vector<Candidate> programs, Source source) {
  const BestPrograms& before = *known.best_programs;
  if (std::ranges::equal(before.Candidates(), programs, SameCandidate)) return false;
  std::optional<Candidate> trusted;
  if (before.trusted() && !programs.empty() && programs[0].verdict.fit == Verdict::Fit::kExact)
    trusted = programs[0];
  std::ranges::sort(programs, RanksBefore);
  if (trusted) Defend(*trusted, known, source, programs);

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
    known.fresh = known.entry != 0 && (known.fresh || before.best() != nullptr);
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

void Supersede(LibraryEntry& entry, TaskKey heir) {
  entry.task = 0;
  entry.former_task = heir;
  // A wrong guess stays one even if it was also mined. If it is a real pattern it is mined again.
  if (!Lookalike(entry.function)) entry.origin = LibraryEntry::Origin::kSolution;
}

bool IsVersionOf(const LibraryEntry& entry, TaskKey key, const KnownTask& known) {
  const TaskKey owner = IsSuperseded(entry) ? entry.former_task : entry.task;
  return owner == key || known.other_versions.contains(owner);
}

bool HasName(const Library& library, const KnownTask& known, const ProblemName& name) {
  const LibraryEntry* entry = library.Find(name.given);
  return entry != nullptr && entry->function->id() == known.entry;
}

const LibraryEntry* OwnEntry(const Knowledge& knowledge, TaskKey key) {
  const LibraryEntry* entry = knowledge.library.Find(knowledge.tasks.at(key).entry);
  return entry != nullptr && entry->task == key ? entry : nullptr;
}

}  // namespace levin
