#include "scheduler/judge/words.h"

#include <unictype.h>

#include <algorithm>

namespace levin::search {
namespace {

// An accent that is written apart belongs to its letter.
bool IsWordLetter(Value character) {
  return uc_is_general_category_withtable(character.AsChar(),
                                          UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_M);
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

}  // namespace levin::search
