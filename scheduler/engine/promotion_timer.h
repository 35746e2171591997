#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "scheduler/learning/learner.h"
#include "scheduler/work/pool.h"

namespace levin {

// Decides when a promotion starts, and after which job its result counts. It goes by the steps of
// search, so that runs repeat. Below, `next_steps` are those of the first job in line, if any.
class PromotionTimer {
 public:
  PromotionTimer(Learner& learner, Pool& pool) : learner_(learner), pool_(pool) {}

  // For when there may be something new to promote.
  void NoteNews() { has_news_ = true; }
  void NoteSweep() { sweep_ended_ = true; }
  void NoteSteps(uint64_t steps);

  void StartIfDue(std::optional<uint64_t> next_steps);
  bool running() const { return promotion_ != nullptr; }
  // Whether one is running that must be applied before the next job.
  bool IsNext(std::optional<uint64_t> next_steps) const;
  // Nothing unless one has run to its end.
  std::optional<Changes> ApplyIfDone(uint32_t sweep);
  void Cancel();

 private:
  Learner& learner_;
  Pool& pool_;
  std::shared_ptr<Promotion> promotion_;
  // The steps of search since the last was planned, and its own rough cost.
  uint64_t steps_since_ = 0;
  uint64_t cost_ = 0;
  bool sweep_ended_ = false;
  bool has_news_ = true;
};

}  // namespace levin
