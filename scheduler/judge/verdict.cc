#include "scheduler/judge/verdict.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "interpreter/evaluator.h"
#include "interpreter/random_data.h"
#include "scheduler/judge/judge.h"
#include "scheduler/judge/nearby.h"

namespace levin {

Verdict VerdictOn(const Task& task, const Term& program, const PriceList& prices) {
  return search::Judge(task).Examine(program, prices).verdict;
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
  const double doublings =
      verdict.trusted ? std::min(to_exhaust, std::max(found + (verdict.margin < 100 ? 3 : 2), 18.0))
                      : std::max({found + 4, 20.0, std::min(to_exhaust, 28.0)});
  return uint64_t{1} << static_cast<int>(std::clamp(doublings, found, std::max(found, 62.0)));
}

std::optional<std::vector<Datum>> FindDisagreement(const Task& task, const Term& a, const Term& b) {
  constexpr size_t kTries = 100;
  constexpr int64_t kStepLimit = 100'000;
  Evaluator first(a, kStepLimit);
  Evaluator second(b, kStepLimit);
  const auto smallest_among = [&](const std::vector<std::vector<Datum>>& inputs) {
    std::optional<std::vector<Datum>> smallest;
    size_t least = SIZE_MAX;
    for (const std::vector<Datum>& input : inputs) {
      size_t weight = 0;
      for (const Datum& argument : input) weight += Weight(argument.value());
      if (weight >= least) continue;
      const Value x = first.Run(input);
      const Value y = second.Run(input);
      if (x.failed() || y.failed() || Equal(x, y)) continue;
      smallest = input;
      least = weight;
    }
    return smallest;
  };
  if (auto nearby = smallest_among(search::NearbyInputs(task, kTries))) return nearby;
  Random random(0);
  std::vector<std::vector<Datum>> arbitrary(kTries);
  for (std::vector<Datum>& input : arbitrary) {
    for (const Type type : task.type.parameters()) input.push_back(RandomDatum(type, random));
  }
  return smallest_among(arbitrary);
}

}  // namespace levin
