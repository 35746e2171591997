#include "scheduler/judge/verdict.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "interpreter/evaluator.h"
#include "scheduler/judge/judge.h"
#include "scheduler/judge/nearby.h"

namespace levin {

Verdict VerdictOn(const Task& task, const Term& program, const PriceList& prices) {
  search::Judge judge(task, prices);
  Verdict verdict = judge.Examine(program);
  if (verdict.fit != Verdict::Fit::kMiss) judge.Weigh(program, verdict);
  return verdict;
}

double RivalWeight(const Verdict& best, std::span<const Verdict* const> others) {
  std::map<uint64_t, double> weights;
  for (const Verdict* other : others) {
    if (other->fit == Verdict::Fit::kMiss || other->behaviour == best.behaviour) continue;
    double& weight = weights[other->behaviour];
    weight = std::max(weight, std::min(1.0, std::exp2(best.bits - other->bits)));
  }
  if (best.extrapolates) return static_cast<double>(weights.size());
  double total = 0;
  for (const auto& [behaviour, weight] : weights) total += weight;
  return total;
}

void SetConfidence(Verdict& verdict, double rival_weight) {
  verdict.confidence = 1 / (1 + verdict.odds + (Calibration().rival * rival_weight));
  verdict.trusted = verdict.fit == Verdict::Fit::kExact && verdict.confidence >= kTrustedConfidence;
}

bool Better(const Verdict& a, const Verdict& b) {
  const auto rank = [](const Verdict& verdict) {
    const size_t misses = verdict.misses.size();
    return verdict.fit == Verdict::Fit::kMiss ? std::tuple(misses, -verdict.margin, misses)
                                              : std::tuple(size_t{0}, verdict.bits, misses);
  };
  return rank(a) < rank(b);
}

uint64_t StepsToSettle(const Verdict& verdict, uint64_t steps) {
  // About the doublings in which enumeration gets through all the shorter programs.
  const double to_exhaust = std::ceil(4.5 + (0.7 * verdict.bits));
  const double found = std::log2(static_cast<double>(steps));
  // A program in real doubt is challenged until no shorter one is left.
  const double deepest = verdict.convincing() ? std::min(to_exhaust, 28.0) : to_exhaust;
  const double doublings = verdict.trusted ? std::min(to_exhaust, std::max(found + 2, 18.0))
                                           : std::max({found + 4, 20.0, deepest});
  return uint64_t{1} << static_cast<int>(std::clamp(doublings, found, std::max(found, 62.0)));
}

uint64_t StepsToSettleInHaste(const Verdict& verdict, uint64_t steps) {
  const uint64_t least = uint64_t{1} << (verdict.convincing() ? 20 : 25);
  return std::min(StepsToSettle(verdict, steps), std::max(least, 4 * steps));
}

std::optional<std::vector<Datum>> FindDisagreement(const Task& task, const Term& a, const Term& b) {
  constexpr size_t kTries = 64;
  constexpr int64_t kStepLimit = 100'000;
  Evaluator first(a, kStepLimit);
  Evaluator second(b, kStepLimit);
  std::optional<std::vector<Datum>> smallest;
  size_t least = SIZE_MAX;
  for (const search::Change change : search::kChanges) {
    for (std::vector<Datum>& input : search::NearbyInputs(task, kTries, change)) {
      size_t weight = 0;
      for (const Datum& argument : input) weight += Weight(argument.value());
      if (weight >= least) continue;
      const Value x = first.Run(input);
      const Value y = second.Run(input);
      if (x.failed() || y.failed() || Equal(x, y)) continue;
      smallest = std::move(input);
      least = weight;
    }
    if (smallest) break;
  }
  return smallest;
}

}  // namespace levin
