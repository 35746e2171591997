#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "interpreter/task.h"

namespace levin::search {

// Whether any of its inputs holds text.
bool ReadsText(const Task& task);

// What all of a task's examples have in common. A function that someone means seldom has those
// properties by chance, so a program that loses them on other inputs is less likely to be it.
class Regularities {
 public:
  enum Kind : uint8_t {
    kValue,       // There is an output.
    kPattern,     // It is text of the one pattern that the examples' outputs have.
    kWholeWords,  // No more of its words come from nowhere than in any example's.
    kKinds,
  };

  // The task must outlive it.
  explicit Regularities(const Task& task);

  std::bitset<kKinds> Broken(std::span<const Datum> inputs, Value output) const;

  // Whether words go in and come out.
  bool MovesWords() const { return most_strays_ && ReadsText(task_); }
  // How many patterns the examples' inputs have.
  size_t pattern_count() const;
  // Whether argument `parameter` looks like no example's: its pattern has two neighbours that
  // theirs never do, or it is new where each of theirs recurs.
  bool IsNovel(std::span<const Datum> inputs, size_t parameter) const;

 private:
  struct InputPatterns {
    absl::flat_hash_set<std::string> wholes;
    absl::flat_hash_set<std::string> pairs;
    bool all_recur = true;
  };

  size_t CountStrays(std::span<const Datum> inputs, Value output) const;

  const Task& task_;
  std::vector<InputPatterns> inputs_;
  std::optional<std::string> output_pattern_;
  // The words of every example's output.
  std::vector<uint64_t> fixed_words_;
  // Nothing if the outputs have no words.
  std::optional<size_t> most_strays_;
};

}  // namespace levin::search
