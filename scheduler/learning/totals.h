#pragma once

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
    if (known.present() && best->verdict.convincing()) convincing += sign;
    if (known.present() && best->verdict.blames_examples()) blaming += sign;
  }

  // Whether wrong examples are common.
  bool IsNoisy() const { return blaming >= 5 && 4 * blaming >= convincing; }

  double bits = 0;
  ptrdiff_t programs = 0;
  ptrdiff_t fresh = 0;
  // Of the tasks that are present.
  ptrdiff_t convincing = 0;
  ptrdiff_t blaming = 0;
};

}  // namespace levin
