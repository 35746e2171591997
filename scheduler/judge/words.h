// Text as words: runs of letters, and runs of digits. Most functions on text move whole words
// about, and a program that instead cuts at a fixed place fits only while the words have the same
// width.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "interpreter/task.h"

namespace levin::search {

bool IsDigit(Value character);
// Whether it is part of no word, as a blank, a comma or a dash is.
bool IsMark(Value character);

// The words of a text, as slices of it.
std::vector<Value> WordsOf(Value text);

// What a word of up to 15 digits spells.
std::optional<int64_t> NumberIn(Value word);

// Tells whether a program keeps words as whole as a task's examples do.
class WordCheck {
 public:
  explicit WordCheck(const Task& task);

  // Some of the examples' inputs, with longer words. None unless text goes in and comes out.
  const std::vector<std::vector<Datum>>& inputs() const { return inputs_; }
  // Whether `output` has more words that come from nowhere than any example's has.
  bool Breaks(std::span<const Datum> inputs, Value output) const;

 private:
  size_t CountStrays(std::span<const Datum> inputs, Value output) const;

  Type type_;
  std::vector<std::vector<Datum>> inputs_;
  // The words of every example's output.
  std::set<uint64_t> fixed_;
  size_t most_strays_ = 0;
};

}  // namespace levin::search
