#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "interpreter/code.h"
#include "scheduler/judge/prices.h"
#include "scheduler/search/joint/group.h"
#include "scheduler/search/joint/stock.h"
#include "scheduler/search/step_meter.h"

namespace levin::search {

// Checks what one share proposes, and keeps the shortest program for each member.
class Harvest {
 public:
  Harvest(const Group& group, const Stock& stock, const PriceList& prices, StepMeter& meter);

  const Group& group() const { return group_; }
  StepMeter& meter() { return meter_; }

  // False once a member has had its share of proposals. Examples that say little attract many.
  bool Wants(uint32_t member) const { return offers_[member] < kMostOffers; }
  // Keeps `program` if it is the member's shortest and fits every example. Returns whether it did.
  bool Offer(uint32_t member, const Term& program);
  // Offers it to each member on whose first example it is right.
  void OfferToAll(const Term& program);
  // Whether the behaviour with this hash is new to the share.
  bool IsNew(uint64_t behaviour);

  std::vector<GroupFinding> Finish() &&;

 private:
  static constexpr uint8_t kMostOffers = 16;

  bool Fits(const CompiledTerm& code, const Example& example);

  const Group& group_;
  const Stock& stock_;
  const PriceList& prices_;
  StepMeter& meter_;
  std::vector<uint8_t> offers_;
  absl::flat_hash_set<uint64_t> seen_;
  // By member.
  std::map<uint32_t, std::pair<double, Term>> best_;
};

}  // namespace levin::search
