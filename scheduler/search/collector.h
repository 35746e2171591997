#pragma once

#include <optional>
#include <vector>

#include "scheduler/judge/judge.h"
#include "scheduler/search/attempt.h"
#include "scheduler/search/attempt_setup.h"

namespace levin::search {

// Judges what one part of an attempt finds on all of the task's examples, and keeps the best few.
class Collector {
 public:
  // `best_bits` is that of the best program known so far.
  Collector(const Task& task, const AttemptSetup& setup, const PriceList& prices, double best_bits,
            StepMeter& meter)
      : task_(task), setup_(setup), prices_(prices), best_bits_(best_bits), meter_(meter) {}

  // Takes the body of a program, and returns the new bound().
  int Add(const Solution& body);

  // Terms of this cost or more are not worth finding.
  int bound() const;
  double best_bits() const { return best_bits_; }
  bool HasTrusted();

  Findings Finish() &&;

 private:
  struct Kept {
    Term program;
    Verdict verdict;
  };

  // Returns whether it is exact, and the best so far.
  bool Keep(const Term& program);

  const Task& task_;
  const AttemptSetup& setup_;
  const PriceList& prices_;
  double best_bits_;
  StepMeter& meter_;
  // Made on first use, since most parts find nothing.
  std::optional<Judge> judge_;
  // Best first.
  std::vector<Kept> kept_;
  std::vector<uint32_t> counterexamples_;
  size_t fitting_ = 0;
};

}  // namespace levin::search
