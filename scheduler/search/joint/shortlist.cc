#include "scheduler/search/joint/shortlist.h"

#include <algorithm>

namespace levin {

bool Shortlist::Admit(uint32_t member, const Term& program) {
  // One that is longer by this much may still be a rival worth knowing.
  constexpr double kRivalBits = 2;
  const double bits = prices_.Bits(program);
  const std::lock_guard lock(mutex_);
  const auto best = best_bits_.find(member);
  return (best == best_bits_.end() || bits <= best->second + kRivalBits) &&
         admitted_.emplace(member, program.hash()).second;
}

void Shortlist::Note(uint32_t member, const Term& program, const Verdict& verdict) {
  if (verdict.fit != Verdict::Fit::kExact) return;
  // So a program that was refused could not have lowered the bar.
  const double bits = std::max(verdict.bits, prices_.Bits(program));
  const std::lock_guard lock(mutex_);
  double& best = best_bits_.try_emplace(member, bits).first->second;
  best = std::min(best, bits);
}

}  // namespace levin
