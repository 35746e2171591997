#include "scheduler/search/joint/nearness.h"

#include <algorithm>
#include <bit>

#include "interpreter/parts.h"

namespace levin::search {
namespace {

constexpr size_t kPlacesCompared = 64;
constexpr size_t kStepsPerItem = 3;

Value Front(Value list) { return list.Slice(0, std::min(list.size(), kPlacesCompared)); }

}  // namespace

Yardstick::Yardstick(Value wanted, Type type, double slip_weight)
    : wanted_(wanted),
      weight_(static_cast<double>(Weight(wanted))),
      slip_weight_(slip_weight),
      is_list_(type.is_list()) {
  if (is_list_) {
    for (size_t i = 0; i < Front(wanted).size(); ++i) places_[Hash(wanted[i])] |= uint64_t{1} << i;
  } else if (type.is_record() || type.kind() == Type::Kind::kTuple) {
    for (const auto [field, field_type] : Parts(wanted, type))
      fields_.emplace_back(field, field_type, slip_weight);
  }
}

// The usual table of common subsequences, with a row in one word: a bit is clear where it steps up.
size_t Yardstick::CommonItems(Value list) const {
  uint64_t unmatched = ~uint64_t{0};
  for (const Value item : list) {
    const auto places = places_.find(Hash(item));
    const uint64_t matches = places == places_.end() ? 0 : unmatched & places->second;
    unmatched = (unmatched + matches) | (unmatched - matches);
  }
  return std::popcount(~unmatched);
}

double Yardstick::Nearness(Value value, StepMeter& meter) const {
  if (value.failed()) return 0;
  if (Equal(value, wanted_)) return 1;
  if (is_list_) {
    meter.Charge(kStepsPerItem * (1 + Weight(Front(value))));
    const auto common = static_cast<double>(CommonItems(Front(value)));
    const double slips = static_cast<double>(value.size()) - common;
    return (common - (slip_weight_ * slips)) / static_cast<double>(wanted_.size() + 1);
  }
  double nearness = 0;
  for (size_t i = 0; i < fields_.size(); ++i)
    nearness += fields_[i].Nearness(value[i], meter) * fields_[i].weight_ / (weight_ + 1);
  return nearness;
}

}  // namespace levin::search
