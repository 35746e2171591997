#include "interpreter/evaluator.h"

#include "absl/container/inlined_vector.h"

namespace levin {
namespace {

// 16 MB. The result, counted without its sharing, may be as large.
constexpr size_t kArenaWords = size_t{1} << 21;
// Nearly every program makes do with this, which the allocator has at hand.
constexpr size_t kFirstArenaWords = size_t{1} << 12;

}  // namespace

Evaluator::Evaluator(const Term& program, int64_t step_limit)
    : program_(program), machine_(kFirstArenaWords), step_limit_(step_limit) {}

Value Evaluator::Run(std::span<const Datum> arguments) {
  absl::InlinedVector<Value, 4> values;
  for (const Datum& argument : arguments) values.push_back(argument.value());
  return Run(std::span<const Value>(values));
}

Value Evaluator::Run(std::span<const Value> arguments) {
  machine_.Reset();
  machine_.Refuel(step_limit_);
  const Value result = program_.Call(machine_, arguments.data());
  if (machine_.lacked_room() && machine_.capacity() < kArenaWords) {
    machine_ = Machine(kArenaWords);
    return Run(arguments);
  }
  const size_t weight = Weight(result, machine_.fuel());
  steps_ = step_limit_ - machine_.fuel();
  return weight > kArenaWords ? Value::Failed(Failure::kTooLarge) : machine_.Outcome(result);
}

std::optional<Datum> EvaluateConstant(const Term& term) {
  Evaluator evaluator(term);
  const Value value = evaluator.Run(std::span<const Value>());
  return value.failed() ? std::nullopt : std::optional(Datum(value));
}

}  // namespace levin
