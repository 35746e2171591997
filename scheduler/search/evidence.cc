#include "scheduler/search/evidence.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_map.h"

namespace levin::search {
namespace {

// Past this many items, an example is evidence enough.
constexpr size_t kMostItems = 64;

void Flatten(Value value, std::vector<Value>& scalars) {
  if (!value.is_sequence()) {
    scalars.push_back(value);
    return;
  }
  for (const Value item : value) {
    if (scalars.size() < kMostItems) Flatten(item, scalars);
  }
}

class OutputCoder {
 public:
  explicit OutputCoder(std::span<const Value> inputs) {
    for (const Value input : inputs) Flatten(input, known_);
  }

  double Bits(Value value, Type type) {
    if (type == Type::Bool()) return 1;
    if (!value.is_sequence()) return ScalarBits(value, type);
    double bits = type.is_list() ? 1 + (std::log2(value.size() + 1) / 2) : 0;
    for (size_t i = 0; i < std::min(value.size(), kMostItems) && bits < 8 * kMostItems; ++i) {
      bits += Bits(value[i], type.arguments()[type.is_list() ? 0 : i]);
    }
    return bits;
  }

 private:
  double ScalarBits(Value value, Type type) {
    constexpr double kCharacterBits = 5;
    if (next_ < known_.size() && Equal(known_[next_], value)) {
      return next_++ == 0 ? 2 : 1;
    }
    const double spelt = type == Type::Char()
                             ? kCharacterBits
                             : 1 + std::log2(std::abs(static_cast<double>(value.AsInt())) + 2);
    const auto found =
        std::ranges::find_if(known_, [&](Value other) { return Equal(other, value); });
    if (found == known_.end()) return spelt;
    next_ = found - known_.begin() + 1;
    return std::min(spelt, 1 + std::log2(known_.size()));
  }

  std::vector<Value> known_;
  // Where a run that is being copied would go on.
  size_t next_ = 0;
};

}  // namespace

double OutputBits(Value output, Type type, std::span<const Value> inputs) {
  return OutputCoder(inputs).Bits(output, type);
}

std::vector<double> EvidenceBits(const Task& task) {
  std::vector<double> evidence;
  absl::flat_hash_map<uint64_t, double> repeats;
  for (const Example& example : task.examples) {
    const double fresh =
        OutputBits(example.output.value(), task.type.result(), ValuesOf(example.inputs));
    const double seen = repeats[Hash(example.output.value())]++;
    const double repeated =
        std::log2(static_cast<double>(evidence.size() + 2) / std::max(seen, 0.5));
    evidence.push_back(seen == 0 ? fresh : std::min(fresh, repeated));
  }
  return evidence;
}

double Closeness(Value value, Value wanted) {
  if (value.failed()) return 0;
  if (Equal(value, wanted)) return 1;
  if (!wanted.is_sequence()) {
    const double size = std::max(std::abs(static_cast<double>(wanted.AsInt())), 1.0);
    const double error =
        std::abs(static_cast<double>(value.AsInt()) - static_cast<double>(wanted.AsInt()));
    return std::max(0.0, 1 - (std::log2(error + 1) / std::log2(size + 1)));
  }
  const size_t shorter = std::min({value.size(), wanted.size(), kMostItems});
  size_t right = 0;
  while (right < shorter && Equal(value[right], wanted[right])) ++right;
  for (size_t back = 1;
       right < shorter && Equal(value[value.size() - back], wanted[wanted.size() - back]); ++back)
    ++right;
  return static_cast<double>(right) / static_cast<double>(std::max(value.size(), wanted.size()));
}

}  // namespace levin::search
