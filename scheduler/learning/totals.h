#pragma once

#include <cmath>
#include <cstddef>

#include "scheduler/learning/knowledge.h"

namespace levin {

// Sums over a bank's tasks, kept up as each one changes.
struct Totals {
  // Adds a task, or with a `sign` of -1 takes it out again.
  void Count(const KnownTask& known, int sign) {
    if (known.answers.fresh() && known.answers.task() != nullptr) fresh += sign;
    const Candidate* best = known.answers.best();
    if (best == nullptr) return;
    bits += sign * best->verdict.bits;
    programs += sign;
    if (!known.present() || known.answers.task() == nullptr || !best->verdict.convincing()) return;
    examples += sign * std::ssize(known.answers.task()->examples);
    mistakes += sign * std::ssize(best->verdict.misses);
  }

  // The price of a wrong example, by the rule of succession from kMistakeBits. It is even, so that
  // programs are seldom ranked again.
  int MistakeBits() const {
    const double rarity = (static_cast<double>(examples) + std::exp2(kMistakeBits)) /
                          static_cast<double>(mistakes + 1);
    return 2 * static_cast<int>(std::lround(std::log2(rarity) / 2));
  }

  double bits = 0;
  ptrdiff_t programs = 0;
  ptrdiff_t fresh = 0;
  // Of the tasks that are present, and have a convincing program.
  ptrdiff_t examples = 0;
  ptrdiff_t mistakes = 0;
};

}  // namespace levin
