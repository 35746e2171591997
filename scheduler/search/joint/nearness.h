#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "interpreter/type.h"
#include "scheduler/search/step_meter.h"

namespace levin::search {

// Measures how near values come to one output.
class Yardstick {
 public:
  // An item too many counts as `slip_weight` items too few. `wanted` must outlive it.
  Yardstick(Value wanted, Type type, double slip_weight);

  // At most 1, which means equal. A list is as near as the longest subsequence that it has in
  // common with the output, and a tuple or record as its fields are, by their sizes.
  double Nearness(Value value, StepMeter& meter) const;

 private:
  size_t CommonItems(Value list) const;

  Value wanted_;
  double weight_;
  double slip_weight_;
  bool is_list_;
  std::vector<Yardstick> fields_;
  // For a list, the places of each item among the first 64, by its hash.
  absl::flat_hash_map<uint64_t, uint64_t> places_;
};

}  // namespace levin::search
