#include "scheduler/learning/answers.h"

#include <algorithm>

#include "interpreter/behaviour.h"
#include "interpreter/inference.h"

namespace levin {
namespace {

constexpr size_t kProgramsKept = 4;
// By how much the examples must favour a program that computes something else than a trusted one.
constexpr double kClearlyShorterBits = 5;

bool RanksBefore(const Candidate& a, const Candidate& b) {
  if (Better(a.verdict, b.verdict)) return true;
  return !Better(b.verdict, a.verdict) && a.program.hash() < b.program.hash();
}

bool SameCandidate(const Candidate& a, const Candidate& b) {
  return a.program == b.program && a.verdict.bits == b.verdict.bits &&
         a.verdict.misses == b.verdict.misses && a.verdict.confidence == b.verdict.confidence;
}

// Whether two programs give the same values and failures, near the examples and far from them.
bool BehaveAlikeOn(const Task& task, const Term& a, const Term& b) {
  return !FindDisagreement(task, a, b) && AgreeInTheWild(a, b, task.type) &&
         Fingerprint(Function::Define(a, task.type)) == Fingerprint(Function::Define(b, task.type));
}

bool Never(const Candidate& /*rival*/, const Candidate& /*best*/) { return false; }

void WeighAgainstEachOther(std::span<Candidate> programs) {
  std::vector<const Verdict*> verdicts;
  for (const Candidate& candidate : programs) verdicts.push_back(&candidate.verdict);
  for (Candidate& candidate : programs)
    SetConfidence(candidate.verdict, RivalWeight(candidate.verdict, verdicts));
}

}  // namespace

void Answers::Attach(std::shared_ptr<const Task> task, const PriceList& prices) {
  if (task_ != nullptr || task == nullptr) return;
  task_ = std::move(task);
  sketch_ = task_->sketch ? task_->sketch->hash() : 0;
  if (std::exchange(unjudged_, false))
    Revise([&](const Candidate& earlier) { return Rejudge(earlier, earlier.program, prices); });
}

bool Answers::Add(std::vector<Candidate> found, const PriceList& prices) {
  // A program that is known already keeps its verdict.
  std::erase_if(found, [&](const Candidate& one) { return programs_->Has(one.program); });
  found.insert(found.begin(), programs_->Candidates().begin(), programs_->Candidates().end());
  return Rank(std::move(found), [&](const Candidate& rival, const Candidate& trusted) {
    const double gain = trusted.verdict.bits - rival.verdict.bits;
    return !programs_->Has(rival.program) && gain >= kClearlyShorterBits &&
           gain >= prices.BorrowedBits(rival.program) - prices.BorrowedBits(trusted.program);
  });
}

void Answers::Inherit(const Answers& version, const PriceList& prices) {
  const Candidate* earlier = version.best();
  if (earlier == nullptr || best() != nullptr || (sketch_ != 0 && sketch_ != version.sketch_))
    return;
  if (const std::optional<Candidate> heir = Rewrite(*earlier, earlier->program, prices)) {
    Rank({*heir}, Never);
    Date(version.programs_->solved_sweep, version.programs_->improved_sweep);
  }
}

void Answers::Revise(absl::FunctionRef<std::optional<Candidate>(const Candidate&)> revise) {
  std::vector<Candidate> programs;
  for (const Candidate& candidate : programs_->Candidates()) {
    if (auto revised = revise(candidate)) programs.push_back(std::move(*revised));
  }
  Rank(std::move(programs), Never);
}

void Answers::Date(uint32_t solved_sweep, uint32_t improved_sweep) {
  BestPrograms dated = *programs_;
  dated.solved_sweep = solved_sweep;
  dated.improved_sweep = improved_sweep;
  programs_ = std::make_shared<const BestPrograms>(std::move(dated));
}

std::optional<Candidate> Answers::Rejudge(const Candidate& earlier, Term program,
                                          const PriceList& prices) {
  unjudged_ = unjudged_ || task_ == nullptr;
  if (task_ != nullptr && !TryInferType(program, task_->type)) return std::nullopt;
  Verdict verdict = task_ == nullptr ? earlier.verdict : VerdictOn(*task_, program, prices);
  return Candidate{std::move(program), std::move(verdict)};
}

std::optional<Candidate> Answers::Rewrite(const Candidate& earlier, Term program,
                                          const PriceList& prices) {
  std::optional<Candidate> heir = Rejudge(earlier, std::move(program), prices);
  const bool fits = heir && heir->verdict.fit <= earlier.verdict.fit &&
                    heir->verdict.misses.size() <= earlier.verdict.misses.size();
  return fits ? heir : std::nullopt;
}

Candidate Answers::Reprice(Candidate candidate, const PriceList& judged_by,
                           const PriceList& prices) {
  const Term& program = candidate.program;
  if (judged_by.Bits(program) == prices.Bits(program) &&
      judged_by.BorrowedBits(program) == prices.BorrowedBits(program) &&
      (candidate.verdict.misses.empty() || judged_by.mistake_bits() == prices.mistake_bits())) {
    return candidate;
  }
  return Rejudge(candidate, program, prices).value_or(candidate);
}

bool Answers::Order(std::vector<Candidate>& programs, Preference is_favoured) const {
  const bool still_fits = !programs.empty() && programs[0].verdict.fit == Verdict::Fit::kExact;
  std::optional<Candidate> trusted;
  if (programs_->was_trusted && still_fits) trusted = programs[0];
  std::sort(programs.begin() + (frozen() && still_fits ? 1 : 0), programs.end(), RanksBefore);
  if (!trusted) return false;
  const auto first = std::ranges::find_if(programs, [&](const Candidate& rival) {
    if (rival.program == trusted->program) return true;
    if (rival.verdict.fit != Verdict::Fit::kExact || task_ == nullptr) return false;
    return is_favoured(rival, *trusted) || BehaveAlikeOn(*task_, trusted->program, rival.program);
  });
  std::rotate(programs.begin(), first, first + 1);
  return true;
}

bool Answers::Rank(std::vector<Candidate> programs, Preference is_favoured) {
  const BestPrograms& before = *programs_;
  if (std::ranges::equal(before.Candidates(), programs, SameCandidate)) return false;
  const bool had_trusted = Order(programs, is_favoured);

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
  WeighAgainstEachOther(after.programs);
  after.was_trusted = had_trusted || after.trusted();
  if (std::ranges::equal(before.Candidates(), after.Candidates(), SameCandidate)) return false;

  const bool has_same_best = before.best() != nullptr && after.best() != nullptr
                                 ? SameCandidate(*before.best(), *after.best())
                                 : before.best() == after.best();
  fresh_ = fresh_ || !has_same_best;
  programs_ = std::make_shared<const BestPrograms>(std::move(after));
  return true;
}

}  // namespace levin
