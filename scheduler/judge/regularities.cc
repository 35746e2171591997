#include "scheduler/judge/regularities.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "interpreter/hash.h"
#include "interpreter/parts.h"
#include "interpreter/pattern.h"
#include "scheduler/judge/words.h"

namespace levin::search {
namespace {

constexpr size_t kMostExamplesRead = 64;

// Adds a hash, which ignores ASCII case, of each word of each text in `value`.
void CollectWords(Value value, Type type, std::vector<uint64_t>& words) {
  constexpr char32_t kFirstNonAscii = 128;
  if (type != Type::Str()) {
    for (const auto [part, part_type] : Parts(value, type)) CollectWords(part, part_type, words);
    return;
  }
  for (const Value word : WordsOf(value)) {
    uint64_t key = 0;
    for (const Value c : word)
      key = Mix(key, c.AsChar() < kFirstNonAscii ? absl::ascii_tolower(c.AsChar()) : c.AsChar());
    words.push_back(key);
  }
}

// Each two neighbours in a pattern, whose ends count too.
std::vector<std::string> PairsIn(const std::string& pattern) {
  const std::string framed = '\n' + pattern + '\n';
  std::vector<std::string> pairs;
  for (size_t i = 0; i + 1 < framed.size(); ++i) pairs.push_back(framed.substr(i, 2));
  return pairs;
}

}  // namespace

bool ReadsText(const Task& task) {
  return std::ranges::any_of(task.type.parameters(), [](Type parameter) {
    return Holds(parameter, [](Type type) { return type == Type::Str(); });
  });
}

Regularities::Regularities(const Task& task) : task_(task) {
  const auto examples =
      std::span(task.examples).first(std::min(task.examples.size(), kMostExamplesRead));
  for (size_t i = 0; i < task.type.parameters().size(); ++i) {
    absl::flat_hash_map<std::string, size_t> counts;
    for (const Example& example : examples)
      ++counts[PatternOf(example.inputs[i].value(), task.type.parameters()[i])];
    InputPatterns& patterns = inputs_.emplace_back();
    for (const auto& [pattern, count] : counts) {
      patterns.wholes.insert(pattern);
      for (const std::string& pair : PairsIn(pattern)) patterns.pairs.insert(pair);
      patterns.all_recur = patterns.all_recur && (count > 1 || counts.size() == 1);
    }
  }

  const Type result = task.type.result();
  if (!Holds(result, [](Type type) { return type == Type::Str(); })) return;
  output_pattern_ = PatternOf(examples[0].output.value(), result);
  CollectWords(examples[0].output.value(), result, fixed_words_);
  for (const Example& example : examples) {
    if (PatternOf(example.output.value(), result) != output_pattern_) output_pattern_.reset();
    std::vector<uint64_t> words;
    CollectWords(example.output.value(), result, words);
    if (!words.empty()) most_strays_ = 0;
    std::ranges::sort(words);
    std::erase_if(fixed_words_,
                  [&](uint64_t word) { return !std::ranges::binary_search(words, word); });
  }
  for (size_t i = 0; i < examples.size() && most_strays_; ++i) {
    most_strays_ =
        std::max(*most_strays_, CountStrays(examples[i].inputs, examples[i].output.value()));
  }
}

std::bitset<Regularities::kKinds> Regularities::Broken(std::span<const Datum> inputs,
                                                       Value output) const {
  std::bitset<kKinds> broken;
  if (output.failed()) return broken.set(kValue);
  broken[kPattern] = output_pattern_ && PatternOf(output, task_.type.result()) != output_pattern_;
  broken[kWholeWords] = most_strays_ && CountStrays(inputs, output) > *most_strays_;
  return broken;
}

size_t Regularities::pattern_count() const {
  size_t count = 1;
  for (const InputPatterns& patterns : inputs_) count = std::max(count, patterns.wholes.size());
  return count;
}

bool Regularities::IsNovel(std::span<const Datum> inputs, size_t parameter) const {
  const InputPatterns& known = inputs_[parameter];
  const std::string pattern =
      PatternOf(inputs[parameter].value(), task_.type.parameters()[parameter]);
  const auto is_known = [&](const std::string& pair) { return known.pairs.contains(pair); };
  return !known.wholes.contains(pattern) &&
         (known.all_recur || !std::ranges::all_of(PairsIn(pattern), is_known));
}

size_t Regularities::CountStrays(std::span<const Datum> inputs, Value output) const {
  std::vector<uint64_t> known = fixed_words_;
  for (size_t i = 0; i < inputs.size(); ++i)
    CollectWords(inputs[i].value(), task_.type.parameters()[i], known);
  std::ranges::sort(known);
  std::vector<uint64_t> words;
  CollectWords(output, task_.type.result(), words);
  return std::ranges::count_if(
      words, [&](uint64_t word) { return !std::ranges::binary_search(known, word); });
}

}  // namespace levin::search
