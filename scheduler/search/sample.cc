#include "scheduler/search/sample.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/container/flat_hash_map.h"
#include "interpreter/hash.h"
#include "scheduler/judge/evidence.h"
#include "scheduler/search/lines.h"
#include "scheduler/search/sequence.h"
#include "scheduler/search/table.h"
#include "scheduler/search/tuning.h"

namespace levin::search {
namespace {

// Tiers and tables show only among many examples, which are cheap to hold if they have no lists.
bool MayBeTabular(const Task& task, size_t examples, size_t different_outputs) {
  const auto grows = [](Type part) {
    return part.is_named() || (part.is_list() && part != Type::Str());
  };
  if (examples <= 2 * kSampleSize || Holds(task.type, grows)) return false;
  if (IsIntOrDecimal(task.type.result())) return !SequenceOf(task);
  return Holds(task.type, Type::Kind::kRecord) ||
         (task.type.result() == Type::Str() && 2 * different_outputs <= examples);
}

}  // namespace

std::vector<uint32_t> ChooseSample(const Task& task, std::span<const uint32_t> focus,
                                   uint64_t turn) {
  constexpr size_t kMostWeighed = 96;
  constexpr double kBitsEnough = 10;
  std::vector<uint32_t> sample(task.examples.size());
  std::iota(sample.begin(), sample.end(), 0);
  std::vector<size_t> weights;
  weights.reserve(sample.size());
  for (const Example& example : task.examples) weights.push_back(Weight(example));
  if (sample.size() > kMostWeighed) {
    // Of very many, some from all over the smaller half.
    std::ranges::stable_sort(sample, {}, [&](uint32_t i) { return weights[i]; });
    const size_t stride = std::max<size_t>(sample.size() / 2 / kMostWeighed, 1);
    for (size_t i = 0; i < kMostWeighed; ++i) sample[i] = sample[i * stride];
    sample.resize(kMostWeighed);
  }

  absl::flat_hash_map<uint64_t, double> repeats;
  for (const uint32_t i : sample) ++repeats[Hash(task.examples[i].output.value())];
  absl::flat_hash_map<uint64_t, double> taken;
  std::vector<double> worth(task.examples.size());
  for (const uint32_t i : sample) {
    const Example& example = task.examples[i];
    const uint64_t output = Hash(example.output.value());
    const bool is_copy = std::ranges::count(example.inputs, example.output) != 0;
    const double bits =
        is_copy ? 0
                : OutputBits(example.output.value(), task.type.result(), ValuesOf(example.inputs));
    // Outputs that are hard to hit by chance, on inputs that are quick to run, and each in turn.
    worth[i] = std::min(bits, kBitsEnough) - std::log2(repeats[output]) - (1.5 * taken[output]++) -
               (std::abs(std::log2(static_cast<double>(weights[i])) - 3) * 1.5);
  }
  std::ranges::stable_sort(sample, std::greater(), [&](uint32_t i) { return worth[i]; });
  // Each answer to a yes-or-no question tells little.
  size_t size = task.type.result() == Type::Bool() ? 2 * kSampleSize : kSampleSize;
  if ((turn % 3 == 0 || !focus.empty()) && MayBeTabular(task, sample.size(), repeats.size())) {
    std::ranges::sort(std::span(sample).subspan(size), {},
                      [&](uint32_t i) { return Mix(turn, i); });
    size = kWideSampleSize;
  }
  sample.resize(std::min(sample.size(), size));
  if (sample.size() >= 6) std::swap(sample[0], sample[turn % 2]);
  for (auto i = focus.rbegin(); i != focus.rend() && sample.size() < kMaxRows; ++i) {
    if (*i < task.examples.size() && std::ranges::count(sample, *i) == 0) sample.push_back(*i);
  }
  return sample;
}

}  // namespace levin::search
