#include "interpreter/task.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "interpreter/hash.h"
#include "interpreter/inference.h"
#include "interpreter/pattern.h"

namespace levin {

size_t Weight(const Example& example) {
  size_t weight = Weight(example.output.value());
  for (const Datum& input : example.inputs) weight += Weight(input.value());
  return weight;
}

Unlabelled MakeUnlabelled(std::vector<std::vector<Datum>> inputs, Type function) {
  constexpr size_t kMostSampled = 128;
  std::vector<std::vector<uint32_t>> clusters = ClusterByPattern(inputs, function);
  std::ranges::stable_sort(clusters, std::greater(), &std::vector<uint32_t>::size);
  const size_t count = std::min(inputs.size(), kMostSampled);
  std::vector<uint32_t> sample;
  Random random(0);
  while (sample.size() < count) {
    for (std::vector<uint32_t>& cluster : clusters) {
      if (cluster.empty() || sample.size() == count) break;
      // Not the first few, since a column is often sorted.
      std::swap(cluster[random.Below(cluster.size())], cluster.back());
      sample.push_back(cluster.back());
      cluster.pop_back();
    }
  }
  return {std::move(inputs), std::move(sample)};
}

Term Unobserved(const Task& task, const Term& program) {
  if (!task.observed || program.body().children().size() != 1) return program;
  return Term::Lambda(program.arity(), program.body().children()[0]);
}

Term Observed(const Task& task, const Term& program) {
  if (!task.observed) return program;
  return Term::Lambda(program.arity(), task.sketch->body().WithChildren({program.body()}));
}

Type UnobservedType(const Task& task) {
  if (!task.observed) return task.type;
  const Type hidden = Annotate(*task.sketch, task.type).children[0].children[0].type;
  return Type::Function({task.type.parameters().begin(), task.type.parameters().end()},
                        Ground(hidden));
}

uint64_t Hash(const Task& task) {
  uint64_t hash = Mix(task.type.hash(), task.examples.size());
  for (const Example& example : task.examples) {
    for (const Datum& input : example.inputs) hash = Mix(hash, Hash(input.value()));
    hash = Mix(hash, Hash(example.output.value()));
  }
  for (const Term& constant : task.constants) hash = Mix(hash, constant.hash());
  hash = Mix(hash, task.sketch ? task.sketch->hash() : 0);
  for (const std::vector<Datum>& inputs : task.unlabelled.inputs) {
    for (const Datum& input : inputs) hash = Mix(hash, Hash(input.value()));
  }
  return task.noise == Noise::kAsInBank ? hash : Mix(hash, static_cast<uint64_t>(task.noise));
}

}  // namespace levin
