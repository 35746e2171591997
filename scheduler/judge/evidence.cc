#include "scheduler/judge/evidence.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "scheduler/judge/prices.h"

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

double Distance(Value a, Value b) {
  return static_cast<double>(std::max(a.AsInt(), b.AsInt()) -
                             __int128_t{std::min(a.AsInt(), b.AsInt())});
}

// How many items two sequences share at the front, and how many of the rest at the back.
std::pair<size_t, size_t> CommonEnds(Value a, Value b) {
  const size_t shorter = std::min(a.size(), b.size());
  size_t front = 0;
  while (front < shorter && Equal(a[front], b[front])) ++front;
  size_t back = 0;
  while (front + back < shorter && Equal(a[a.size() - 1 - back], b[b.size() - 1 - back])) ++back;
  return {front, back};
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

double CorrectionBits(Value given, Value wanted, Type type) {
  constexpr double kNudgeBits = 3;
  const double spelt = LiteralBits(wanted, type);
  if (!wanted.is_sequence()) {
    return std::min(spelt, kNudgeBits + LiteralBits(Value::Small(0), type) +
                               std::log2(Distance(given, wanted)));
  }
  const auto [front, back] = CommonEnds(given, wanted);
  const Value slip = wanted.Slice(front, wanted.size() - front - back);
  const size_t replaced = given.size() - front - back;
  const double place = 2 + std::log2(given.size() + 1);
  if (slip.size() == 1 && replaced == 1) {
    const Type item = type.arguments()[type.is_list() ? 0 : front];
    return std::min(spelt, place + CorrectionBits(given[front], slip[0], item));
  }
  if (!type.is_list()) return spelt;
  return std::min(spelt, place + (2 * std::log2(replaced + 1)) + LiteralBits(slip, type));
}

double Closeness(Value value, Value wanted) {
  if (value.failed()) return 0;
  if (Equal(value, wanted)) return 1;
  if (!wanted.is_sequence()) {
    const double size = std::max(Distance(wanted, Value::Small(0)), 1.0);
    return std::max(0.0, 1 - (std::log2(Distance(value, wanted) + 1) / std::log2(size + 1)));
  }
  const auto [front, back] = CommonEnds(value, wanted);
  return static_cast<double>(front + back) /
         static_cast<double>(std::max(value.size(), wanted.size()));
}

}  // namespace levin::search
