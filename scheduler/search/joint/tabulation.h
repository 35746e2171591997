#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "absl/container/flat_hash_map.h"
#include "interpreter/function.h"
#include "interpreter/memo.h"
#include "scheduler/search/step_meter.h"

namespace levin::search {

// The most steps that a joint attempt gives one evaluation.
inline constexpr uint64_t kLongestRun = uint64_t{1} << 20;

// Evaluates run(&number) within `fuel`, and frees what that made: only a small scalar may be read.
template <typename Run>
Value RunOnNumber(StepMeter& meter, int64_t fuel, int64_t number, const Run& run) {
  const Value argument = Value::Small(number);
  Value* mark = meter.machine().Mark();
  const Value result = meter.Evaluate(fuel, [&] { return run(&argument); });
  meter.machine().Release(mark);
  return result;
}

// Whether `function` loops, and gives a number or a truth for a number.
bool IsLoopOnNumber(const Function& function);

// What looping functions of a number give on 0, 1, 2 and so on, worked out once for all shares.
class Tabulation {
 public:
  // Works out up to `count` results in about `steps`, and limits the meter's memo to them. Does
  // nothing for any other kind of function, or for one that is here.
  void Add(const Function& function, size_t count, uint64_t steps, StepMeter& meter);
  bool Has(const Function& function) const { return results_.contains(function.id()); }
  // Limits the meter's memo to all the results.
  void Lend(StepMeter& meter) const;

 private:
  // By Function::id().
  absl::flat_hash_map<uint64_t, std::shared_ptr<const Memo::Results>> results_;
};

}  // namespace levin::search
