#include "scheduler/judge/words.h"

#include <unictype.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "interpreter/hash.h"

namespace levin::search {
namespace {

constexpr size_t kExamplesChecked = 8;
constexpr char32_t kFirstNonAscii = 128;

// An accent that is written apart belongs to its letter.
bool IsWordLetter(Value character) {
  return uc_is_general_category_withtable(character.AsChar(),
                                          UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_M);
}

// A hash that ignores ASCII case.
uint64_t KeyOf(Value word) {
  uint64_t key = 0;
  for (const Value c : word)
    key = Mix(key, c.AsChar() < kFirstNonAscii ? absl::ascii_tolower(c.AsChar()) : c.AsChar());
  return key;
}

// Adds the words of each text in `value`.
void CollectWords(Value value, Type type, std::set<uint64_t>& words) {
  if (type != Type::Str()) {
    for (size_t i = 0; value.is_sequence() && i < value.size(); ++i)
      CollectWords(value[i], type.arguments()[type.is_list() ? 0 : i], words);
    return;
  }
  for (const Value word : WordsOf(value)) words.insert(KeyOf(word));
}

// `value` with the last character of about half its words tripled. Equal words stay equal.
Datum Stretch(Value value, Type type, uint64_t seed) {
  if (!value.is_sequence()) return Datum(value);
  std::vector<Datum> items;
  if (type != Type::Str()) {
    for (size_t i = 0; i < value.size(); ++i)
      items.push_back(Stretch(value[i], type.arguments()[type.is_list() ? 0 : i], seed));
    return Datum::Sequence(items);
  }
  std::vector<Value> text;
  const Value* copied = value.begin();
  for (const Value word : WordsOf(value)) {
    if (Mix(seed, KeyOf(word)) % 2 == 0) continue;
    text.insert(text.end(), copied, word.end());
    text.insert(text.end(), 2, word[word.size() - 1]);
    copied = word.end();
  }
  text.insert(text.end(), copied, value.end());
  return Datum(Value::Sequence(text.data(), std::min(text.size(), kMaxLength)));
}

}  // namespace

bool IsDigit(Value character) { return character.AsChar() >= '0' && character.AsChar() <= '9'; }

bool IsMark(Value character) { return !IsDigit(character) && !IsWordLetter(character); }

std::vector<Value> WordsOf(Value text) {
  std::vector<Value> words;
  for (const Value* at = text.begin(); at != text.end();) {
    const Value* end = std::find_if_not(at, text.end(), IsDigit(*at) ? IsDigit : IsWordLetter);
    if (end != at) words.push_back(Value::Sequence(at, end - at));
    at = std::max(end, at + 1);
  }
  return words;
}

std::optional<int64_t> NumberIn(Value word) {
  constexpr size_t kMostDigits = 15;
  if (word.size() > kMostDigits || !IsDigit(word[0])) return std::nullopt;
  int64_t number = 0;
  for (const Value digit : word) number = (10 * number) + (digit.AsChar() - '0');
  return number;
}

WordCheck::WordCheck(const Task& task) : type_(task.type) {
  const std::span<const Example> examples =
      std::span(task.examples).first(std::min(task.examples.size(), kExamplesChecked));
  bool has_words = false;
  for (const Example& example : examples) {
    std::set<uint64_t> words;
    CollectWords(example.output.value(), type_.result(), words);
    has_words = has_words || !words.empty();
    if (&example == examples.data()) fixed_ = words;
    std::erase_if(fixed_, [&](uint64_t word) { return !words.contains(word); });
  }
  if (!has_words) return;
  for (const Example& example : examples)
    most_strays_ = std::max(most_strays_, CountStrays(example.inputs, example.output.value()));

  for (size_t i = 0; i < kExamplesChecked; ++i) {
    const std::vector<Datum>& original = examples[i % examples.size()].inputs;
    std::vector<Datum> stretched;
    stretched.reserve(original.size());
    for (size_t k = 0; k < original.size(); ++k)
      stretched.push_back(Stretch(original[k].value(), type_.parameters()[k], i));
    if (stretched != original) inputs_.push_back(std::move(stretched));
  }
}

bool WordCheck::Breaks(std::span<const Datum> inputs, Value output) const {
  return !output.failed() && CountStrays(inputs, output) > most_strays_;
}

size_t WordCheck::CountStrays(std::span<const Datum> inputs, Value output) const {
  std::set<uint64_t> known = fixed_;
  for (size_t k = 0; k < inputs.size(); ++k)
    CollectWords(inputs[k].value(), type_.parameters()[k], known);
  const size_t before = known.size();
  CollectWords(output, type_.result(), known);
  return known.size() - before;
}

}  // namespace levin::search
