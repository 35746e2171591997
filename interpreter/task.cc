#include "interpreter/task.h"

#include "interpreter/hash.h"

namespace levin {

size_t Weight(const Example& example) {
  size_t weight = Weight(example.output.value());
  for (const Datum& input : example.inputs) weight += Weight(input.value());
  return weight;
}

uint64_t Hash(const Task& task) {
  uint64_t hash = Mix(task.type.hash(), task.examples.size());
  for (const Example& example : task.examples) {
    for (const Datum& input : example.inputs) hash = Mix(hash, Hash(input.value()));
    hash = Mix(hash, Hash(example.output.value()));
  }
  for (const Term& constant : task.constants) hash = Mix(hash, constant.hash());
  return Mix(hash, task.sketch ? task.sketch->hash() : 0);
}

}  // namespace levin
