#include "scheduler/judge/nearby.h"

#include <algorithm>

#include "interpreter/hash.h"
#include "scheduler/judge/words.h"

namespace levin::search {
namespace {

constexpr size_t kMostPeers = 64;

// Text has a format, so two are crossed where they have a mark in common.
Datum CrossTexts(Value base, Value other, Random& random) {
  const size_t cut = random.Below(base.size() + 1);
  const auto marks = std::ranges::count_if(base.Slice(0, cut), IsMark);
  const auto after_marks = [&](Value text) {
    const Value* at = text.begin();
    for (auto left = marks; left > 0 && at != text.end(); ++at) left -= IsMark(*at) ? 1 : 0;
    return at;
  };
  std::vector<Value> crossed(base.begin(), after_marks(base));
  crossed.insert(crossed.end(), after_marks(other), other.end());
  return Datum(Value::Sequence(crossed.data(), std::min(crossed.size(), kMaxLength)));
}

// A value like `peers`, which are the examples' values at one place.
Datum Blend(std::span<const Value> peers, Type type, Random& random) {
  const Value base = peers[random.Below(peers.size())];
  if (!base.is_sequence()) return Datum(base);
  const Value other = peers[random.Below(peers.size())];
  if (type == Type::Str()) return CrossTexts(base, other, random);
  std::vector<Datum> items;
  std::vector<Value> parts;
  for (size_t i = 0; i < base.size(); ++i) {
    if (type.is_list() && random.Below(2) == 0) {
      items.emplace_back(base[random.Below(4) == 0 ? random.Below(base.size()) : i]);
      continue;
    }
    parts.assign({base[i]});
    for (size_t draws = 0; draws < 3; ++draws) {
      const Value peer = peers[random.Below(peers.size())];
      if (!peer.empty()) parts.push_back(peer[type.is_list() ? random.Below(peer.size()) : i]);
    }
    items.push_back(Blend(parts, type.arguments()[type.is_list() ? 0 : i], random));
  }
  return Datum::Sequence(items);
}

}  // namespace

std::vector<std::vector<Datum>> NearbyInputs(const Task& task, size_t count) {
  Random random(0);
  std::vector<std::vector<Datum>> inputs(count);
  for (size_t i = 0; i < task.type.parameters().size(); ++i) {
    std::vector<Value> peers;
    for (const Example& example :
         std::span(task.examples).first(std::min(task.examples.size(), kMostPeers))) {
      peers.push_back(example.inputs[i].value());
    }
    for (std::vector<Datum>& input : inputs)
      input.push_back(Blend(peers, task.type.parameters()[i], random));
  }
  return inputs;
}

}  // namespace levin::search
