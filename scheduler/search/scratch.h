#pragma once

#include <cstddef>

#include "scheduler/search/step_meter.h"
#include "scheduler/search/storage.h"

namespace levin::search {

// A Storage for a rule's own values, which counts against a meter's quota for as long as it lives.
class Scratch {
 public:
  explicit Scratch(StepMeter& meter) : meter_(meter) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { meter_.FreeScratch(storage_.used()); }

  template <typename T>
  T* Make(size_t count) {
    meter_.HoldScratch(count * sizeof(T));
    return storage_.Make<T>(count);
  }

  Value Keep(Value value, const Machine& machine) {
    const size_t used = storage_.used();
    const Value kept = storage_.Keep(value, machine);
    meter_.HoldScratch(storage_.used() - used);
    return kept;
  }

 private:
  StepMeter& meter_;
  Storage storage_;
};

}  // namespace levin::search
