#include "scheduler/search/joint/tabulation.h"

#include <algorithm>

namespace levin::search {

bool IsLoopOnNumber(const Function& function) {
  const Type type = Ground(function.type());
  return function.loops() && (type == Type::Function({Type::Int()}, Type::Int()) ||
                              type == Type::Function({Type::Int()}, Type::Bool()));
}

void Tabulation::Add(const Function& function, size_t count, uint64_t steps, StepMeter& meter) {
  if (!IsLoopOnNumber(function) || Has(function)) return;
  auto results = std::make_shared<Memo::Results>();
  const uint64_t end = meter.steps() + steps;
  while (results->size() < std::min(count, Memo::kArguments) && meter.Charge(1) &&
         meter.steps() < end) {
    const Value result = RunOnNumber(
        meter, static_cast<int64_t>(std::min(end - meter.steps(), kLongestRun)),
        static_cast<int64_t>(results->size()),
        [&](const Value* argument) { return function.Call(meter.machine(), argument); });
    const bool overflowed = result.failed() && result.failure() == Failure::kOverflow;
    if (result.gave_up() || result.is_boxed() || overflowed) break;
    results->push_back(result);
  }
  meter.machine().memo().Limit(function.id(), results);
  results_[function.id()] = std::move(results);
}

void Tabulation::Lend(StepMeter& meter) const {
  for (const auto& [id, results] : results_) meter.machine().memo().Limit(id, results);
  meter.Charge(10 * results_.size());
}

}  // namespace levin::search
