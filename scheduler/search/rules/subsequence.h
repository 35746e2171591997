// Outputs that are a list with some items left out.
#pragma once

#include <optional>
#include <vector>

#include "interpreter/value.h"

namespace levin::search {

// Tells `mark` whether each item of `source` is kept, taking the first of equal ones, and returns
// whether that makes `output`.
template <typename Mark>
bool MarkKept(Value source, Value output, const Mark& mark) {
  size_t kept = 0;
  for (const Value item : source) {
    const bool keep = kept < output.size() && Equal(item, output[kept]);
    mark(item, keep);
    kept += keep ? 1 : 0;
  }
  return kept == output.size();
}

inline bool HasSubsequence(Value source, Value output) {
  return source.size() >= output.size() && MarkKept(source, output, [](Value, bool) {});
}

// For each item of `source`, which has that subsequence: whether it is kept, or nothing from the
// first to the last of equal items that could be kept in each other's place.
inline std::vector<std::optional<bool>> WhichAreKept(Value source, Value output) {
  std::vector<std::optional<bool>> kept;
  std::vector<size_t> earliest;
  MarkKept(source, output, [&](Value, bool keep) {
    if (keep) earliest.push_back(kept.size());
    kept.emplace_back(keep);
  });
  size_t latest = source.size();
  size_t unclear_from = source.size();
  for (size_t place = output.size(); place-- > 0;) {
    --latest;
    while (!Equal(source[latest], output[place])) --latest;
    if (latest == earliest[place]) continue;
    for (size_t i = earliest[place]; i <= latest && i < unclear_from; ++i) kept[i] = std::nullopt;
    unclear_from = earliest[place];
  }
  return kept;
}

}  // namespace levin::search
