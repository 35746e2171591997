#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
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

  static constexpr double kBlamingMargin = 16;

  Fit fit = Fit::kMiss;
  // The examples that it gets wrong.
  std::vector<uint32_t> misses;
  // The length of the whole explanation: the program, each exception, and a surcharge for ignoring
  // an input or for failing on inputs like the examples'.
  double bits = 0;
  // The bits of output that it explains, less `bits`. The higher, the less likely a fluke. A
  // program with many misses also has credit for the parts of outputs that it gets right.
  double margin = 0;
  // Whether it is exact, and very likely right on new inputs.
  bool trusted = false;

  // The chance that it is right on further inputs.
  double confidence() const { return 1 / (1 + std::exp2(-margin)); }
  // Whether it is approximate, and explains so much that the exceptions are very likely mistakes.
  bool blames_examples() const { return fit == Fit::kApproximate && margin >= kBlamingMargin; }
  // Whether others may learn from it.
  bool convincing() const { return trusted || blames_examples(); }
};

// Runs `program`, a closed lambda of the task's type, through the plain evaluator. A pure function.
Verdict VerdictOn(const Task& task, const Term& program, const PriceList& prices);

// Whether `a` is the better explanation. Exact and approximate programs compete on bits, so one
// that only memorises the exceptions loses. Misses come last, the nearest first.
bool Better(const Verdict& a, const Verdict& b);

// The budget up to which a better program is worth looking for, once an attempt of `steps` has
// found an exact one. A rule can find a long program before enumeration reaches a shorter one.
uint64_t StepsToSettle(const Verdict& verdict, uint64_t steps);

// A small input like the examples' on which two programs give different values, if one is found.
std::optional<std::vector<Datum>> FindDisagreement(const Task& task, const Term& a, const Term& b);

}  // namespace levin
