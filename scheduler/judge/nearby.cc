#include "scheduler/judge/nearby.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "interpreter/hash.h"
#include "interpreter/parts.h"
#include "scheduler/judge/prices.h"
#include "scheduler/judge/words.h"

namespace levin::search {
namespace {

constexpr size_t kMostPeers = 64;
constexpr size_t kTriesPerInput = 4;

// Makes values like their peers, which are the examples' values at one place.
class Blender {
 public:
  explicit Blender(Change change) : change_(change), random_(static_cast<uint64_t>(change)) {}

  Datum Blend(std::span<const Value> peers, Type type, bool in_list) {
    const Value base = Any(peers);
    if (type.is_list() && change_ == Change::kResize && !in_list)
      return Cross(base, Any(peers), type);
    if (type == Type::Str()) return BlendTexts(base, peers);
    if (type.is_scalar())
      return IsNumber(type) && !in_list ? BlendNumbers(base, peers) : Datum(base);
    const Parts parts(base, type);
    std::vector<Datum> blended;
    for (size_t i = 0; i < parts.size(); ++i) {
      if (type.is_list() && random_.Below(2) == 0) {
        blended.emplace_back(parts[random_.Below(4) == 0 ? random_.Below(parts.size()) : i].value);
        continue;
      }
      std::vector<Value> kin = {parts[i].value};
      for (size_t draws = 0; draws < 3; ++draws) {
        const Parts others(Any(peers), type);
        if (others.size() == 0 || others.variant() != parts.variant()) continue;
        kin.push_back(others[type.is_list() ? random_.Below(others.size()) : i].value);
      }
      blended.push_back(Blend(kin, parts[i].type, in_list || type.is_list()));
    }
    return parts.With(blended);
  }

 private:
  Value Any(std::span<const Value> values) { return values[random_.Below(values.size())]; }

  // Moving by the difference of two peers keeps to their scale, and to any step that they share.
  Datum BlendNumbers(Value base, std::span<const Value> peers) {
    const __int128_t from = Any(peers).AsInt();
    const auto [least, most] = std::ranges::minmax(peers, {}, &Value::AsInt);
    const __int128_t step = Equal(least, most) && change_ == Change::kResize
                                ? (from + (from == 0 ? 1 : 0)) * random_.Below(4)
                                : Any(peers).AsInt() - from;
    const bool turns = least.AsInt() >= 0 && base.AsInt() + step < least.AsInt();
    const __int128_t moved = base.AsInt() + (turns ? -step : step);
    return Datum::Int(static_cast<int64_t>(std::clamp<__int128_t>(moved, INT64_MIN, INT64_MAX)));
  }

  // Text is cut where words start, so that none is broken.
  Datum Cross(Value head, Value tail, Type type) {
    const auto cut = [&](Value list) {
      const std::vector<Value> words = type == Type::Str() ? WordsOf(list) : std::vector<Value>();
      return words.size() > 1 ? Any(words).begin() : list.begin() + random_.Below(list.size() + 1);
    };
    std::vector<Value> items(head.begin(), cut(head));
    items.insert(items.end(), cut(tail), tail.end());
    return Datum(Value::Sequence(items.data(), std::min(items.size(), kMaxLength)));
  }

  // Text has a format, so only its words change.
  Datum BlendTexts(Value base, std::span<const Value> peers) {
    const std::vector<Value> words = WordsOf(base);
    const std::vector<Value> first_donor = WordsOf(Any(peers));
    const std::vector<Value> second_donor = WordsOf(Any(peers));
    std::vector<Value> text;
    const Value* copied = base.begin();
    for (size_t i = 0; i < words.size(); ++i) {
      const auto word_of = [&](const std::vector<Value>& donor) {
        const bool has_one = i < donor.size() && IsDigit(donor[i][0]) == IsDigit(words[i][0]);
        return has_one ? donor[i] : words[i];
      };
      text.insert(text.end(), copied, words[i].begin());
      copied = words[i].end();
      const Value head = word_of(random_.Below(2) == 0 ? words : first_donor);
      const Value tail = word_of(second_donor);
      // A word that the examples share may be part of the format.
      const bool splices =
          change_ == Change::kSpliceWords && (peers.size() == 1 || !Equal(head, tail));
      AppendWord(head, splices ? tail : Value::Empty(), text);
    }
    text.insert(text.end(), copied, base.end());
    return Datum(Value::Sequence(text.data(), std::min(text.size(), kMaxLength)));
  }

  // The start of `head` and the end of `tail`, if there is one. Digits keep their places.
  void AppendWord(Value head, Value tail, std::vector<Value>& text) {
    const size_t cut = tail.empty() ? head.size() : 1 + random_.Below(head.size());
    const size_t added = IsDigit(head[0]) ? std::min(head.size() - cut, tail.size())
                                          : random_.Below(std::max<size_t>(tail.size(), 1));
    text.insert(text.end(), head.begin(), head.begin() + cut);
    text.insert(text.end(), tail.end() - added, tail.end());
  }

  Change change_;
  Random random_;
};

}  // namespace

uint64_t HashOfInputs(std::span<const Datum> inputs) {
  uint64_t hash = 0;
  for (const Datum& input : inputs) hash = Mix(hash, Hash(input.value()));
  return hash;
}

std::vector<std::vector<Datum>> NearbyInputs(const Task& task, size_t count, Change change) {
  const std::span<const Type> types = task.type.parameters();
  std::vector<std::vector<Value>> peers(types.size());
  absl::flat_hash_set<uint64_t> seen;
  for (const Example& example :
       std::span(task.examples).first(std::min(task.examples.size(), kMostPeers))) {
    for (size_t i = 0; i < types.size(); ++i) peers[i].push_back(example.inputs[i].value());
    seen.insert(HashOfInputs(example.inputs));
  }
  Blender blender(change);
  std::vector<std::vector<Datum>> nearby;
  for (size_t tries = 0; tries < kTriesPerInput * count && nearby.size() < count; ++tries) {
    std::vector<Datum> inputs;
    inputs.reserve(types.size());
    for (size_t i = 0; i < types.size(); ++i)
      inputs.push_back(blender.Blend(peers[i], types[i], false));
    if (seen.insert(HashOfInputs(inputs)).second) nearby.push_back(std::move(inputs));
  }
  return nearby;
}

}  // namespace levin::search
