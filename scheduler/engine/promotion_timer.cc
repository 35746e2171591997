#include "scheduler/engine/promotion_timer.h"

#include "scheduler/work/budget.h"

namespace levin {

void PromotionTimer::NoteSteps(uint64_t steps) {
  steps_since_ = budget::SaturatingAdd(steps_since_, steps);
}

void PromotionTimer::StartIfDue(std::optional<uint64_t> next_steps) {
  if (promotion_ || !has_news_) return;
  const uint64_t cost = budget::PromotionSteps(learner_.program_count());
  const bool due =
      sweep_ended_ || !next_steps ||
      budget::SaturatingAdd(steps_since_, *next_steps) >= cost * budget::kPromotionInterval;
  if (!due) return;
  sweep_ended_ = false;
  has_news_ = false;
  promotion_ = learner_.PlanPromotion();
  if (!promotion_) return;
  steps_since_ = 0;
  cost_ = cost;
  pool_.SetPromotion(promotion_);
}

bool PromotionTimer::IsNext(std::optional<uint64_t> next_steps) const {
  return promotion_ && (!next_steps || steps_since_ + *next_steps > cost_);
}

std::optional<Changes> PromotionTimer::ApplyIfDone(uint32_t sweep) {
  if (!promotion_ || !pool_.IsPromotionDone()) return std::nullopt;
  const std::shared_ptr<Promotion> promotion = promotion_;
  Cancel();
  return learner_.Apply(*promotion, sweep);
}

void PromotionTimer::Cancel() {
  promotion_ = nullptr;
  pool_.SetPromotion(nullptr);
  has_news_ = true;
}

}  // namespace levin
