#include "scheduler/search/collector.h"

#include <algorithm>

#include "scheduler/search/idioms.h"

namespace levin::search {
namespace {

constexpr size_t kMostKept = 4;
// Past this many programs that fit, the rest are the same ones reworded.
constexpr size_t kMostFitting = 24;
constexpr size_t kMostCounterexamples = 4;
// How much longer than the best a program may be, and still be a rival worth knowing.
constexpr double kRivalBits = 3;
constexpr uint64_t kStepsToExamine = 2000;

}  // namespace

int Collector::bound() const {
  return fitting_ >= kMostFitting ? 0 : ToCost(best_bits_ + kRivalBits);
}

int Collector::Add(const Solution& body) {
  if (!judge_) judge_.emplace(task_, prices_);
  const uint64_t steps = judge_->steps();
  std::optional<Term> program =
      Term::Lambda(task_.type.parameters().size(), SpellIdioms(body.term));
  // A rule takes the first term that serves for each part, so a new best may have some to spare.
  while (Keep(*program) && !task_.sketch && (program = judge_->Shorten(*program))) continue;
  meter_.Charge(kStepsToExamine + judge_->steps() - steps);
  return bound();
}

bool Collector::Keep(const Term& program) {
  const Verdict verdict = judge_->Examine(program);
  const bool is_best = verdict.fit == Verdict::Fit::kExact && verdict.bits < best_bits_;
  if (verdict.fit != Verdict::Fit::kMiss) best_bits_ = std::min(best_bits_, verdict.bits);
  if (verdict.fit == Verdict::Fit::kExact) ++fitting_;

  const auto in_sample = [&](uint32_t example) {
    return std::ranges::count(setup_.sample(), example) != 0;
  };
  if (std::ranges::none_of(verdict.misses, in_sample)) {
    // One alone would pass for a mistake, where several show a case that the sample lacks.
    for (const uint32_t miss : verdict.misses) {
      if (counterexamples_.size() < kMostCounterexamples &&
          std::ranges::count(counterexamples_, miss) == 0)
        counterexamples_.push_back(miss);
    }
  }

  const auto is_worse = [&](const Kept& kept) { return Better(verdict, kept.verdict); };
  const auto is_twin = [&](const Kept& kept) {
    return kept.verdict.behaviour == verdict.behaviour;
  };
  const auto twin = std::ranges::find_if(kept_, is_twin);
  if (twin != kept_.end() && !is_worse(*twin)) return false;
  if (twin != kept_.end()) kept_.erase(twin);
  const auto place = std::ranges::find_if(kept_, is_worse);
  kept_.insert(place, {program, verdict});
  if (kept_.size() > kMostKept) kept_.pop_back();
  return is_best;
}

bool Collector::HasTrusted() {
  if (kept_.empty() || kept_.front().verdict.fit != Verdict::Fit::kExact) return false;
  Verdict verdict = judge_->Examine(kept_.front().program);
  judge_->Weigh(kept_.front().program, verdict);
  return verdict.trusted;
}

Findings Collector::Finish() && {
  Findings findings{.programs = {},
                    .counterexamples = std::move(counterexamples_),
                    .steps = meter_.steps(),
                    .candidates = meter_.candidates(),
                    .rules = meter_.rule_counts(),
                    .stopped = meter_.stopped()};
  for (const Kept& kept : kept_) {
    if (findings.programs.empty() || kept.verdict.fit != Verdict::Fit::kMiss)
      findings.programs.push_back(kept.program);
  }
  return findings;
}

}  // namespace levin::search
