#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "interpreter/task.h"
#include "scheduler/judge/prices.h"

namespace levin {

// How well a program explains a task's examples.
struct Verdict {
  enum class Fit : uint8_t {
    kExact,
    // It disagrees with a few examples, and explains the rest too well for that to be chance.
    kApproximate,
    // No explanation; of interest only as the nearest miss.
    kMiss,
  };

  Fit fit = Fit::kMiss;
  // The examples that it gets wrong.
  std::vector<uint32_t> misses;
  // The length of the whole explanation: the program, the regularities that it breaks, and each
  // exception.
  double bits = 0;
  // The bits of output that it explains, less its own. A program with many misses also has credit
  // for the parts of outputs that it gets right.
  double margin = 0;
  // The same for programs that agree on the examples and on other inputs like them.
  uint64_t behaviour = 0;
  // The odds that it is wrong on some further input, by itself.
  double odds = 0;
  // The chance that it is right on them, given those odds and the other programs that were found.
  double confidence = 0;
  // Whether it is exact, and its confidence reaches kTrustedConfidence.
  bool trusted = false;
  // Whether it more likely than not is the rule behind the examples, whatever other inputs need.
  bool explains = false;
  // As Grounds::extrapolates.
  bool extrapolates = false;

  // Whether it is approximate, and the exceptions are likely to be mistakes.
  bool blames_examples() const { return fit == Fit::kApproximate && explains; }
  // Whether others may learn from it.
  bool convincing() const { return trusted || explains; }
};

// The weight of those of `others` that behave otherwise than `best`, if that has 1. Beyond
// the range of the examples length tells little, so there they weigh as much as it does.
double RivalWeight(const Verdict& best, std::span<const Verdict* const> others);

// Sets the confidence and the trust, where other programs that were found have that weight.
void SetConfidence(Verdict& verdict, double rival_weight);

// Runs `program`, a closed lambda of the task's type, through the plain evaluator. A pure function.
Verdict VerdictOn(const Task& task, const Term& program, const PriceList& prices);

// Whether `a` is the better explanation. Exact and approximate programs compete on bits, so one
// that only memorises the exceptions loses. Misses come last, the nearest first.
bool Better(const Verdict& a, const Verdict& b);

// The budget up to which a better program is worth looking for, once an attempt of `steps` has
// found an exact one. A rule can find a long program before enumeration reaches a shorter one.
uint64_t StepsToSettle(const Verdict& verdict, uint64_t steps);
// The same where someone waits, whose next example would tell more than a deep search.
uint64_t StepsToSettleInHaste(const Verdict& verdict, uint64_t steps);

// A small input like the examples' on which two programs give different values, if one is found.
std::optional<std::vector<Datum>> FindDisagreement(const Task& task, const Term& a, const Term& b);

}  // namespace levin
