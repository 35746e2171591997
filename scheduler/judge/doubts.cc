#include "scheduler/judge/doubts.h"

#include "interpreter/pattern.h"

namespace levin {

Doubts::Doubts(const Task& task, const Term& program) : task_(task), evaluator_(program) {
  for (const Example& example : task.examples)
    patterns_.insert(PatternOf(example.inputs, task.type));
}

bool Doubts::Concern(std::span<const Datum> inputs) {
  return !patterns_.contains(PatternOf(inputs, task_.type)) || evaluator_.Run(inputs).failed();
}

std::vector<uint32_t> Doubts::Doubtful() {
  std::vector<uint32_t> doubtful;
  for (uint32_t i = 0; i < task_.unlabelled.inputs.size(); ++i) {
    if (Concern(task_.unlabelled.inputs[i])) doubtful.push_back(i);
  }
  return doubtful;
}

}  // namespace levin
