#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "interpreter/hash.h"
#include "scheduler/learning/guide/choices.h"
#include "scheduler/learning/guide/features.h"

namespace levin {

// A small network that tells, from a task's features, how much more or less often than the bank's
// other solutions its solution will choose each symbol. It is a Poisson regression with one hidden
// layer. It is immutable, so any thread may read it.
class Guide {
 public:
  static constexpr size_t kWidth = 32;
  // The hidden layer for one task.
  using Embedding = std::array<float, kWidth>;

  // A solved task. `uses.expected` is what the guide is to improve on.
  struct Lesson {
    Features features;
    UseCounts uses;
  };

  // Untrained: it moves no price, and embeds tasks by a random projection.
  Guide();
  // From what the accessors below gave. Throws InputError if they do not go together.
  Guide(std::vector<uint64_t> symbols, std::string_view weights, size_t trained_at);

  // Takes `steps` steps of gradient descent, on one lesson each. A pure function; gives nothing if
  // `keep_going` says no. The lessons count the uses of `symbols`.
  static std::optional<Guide> Train(std::vector<uint64_t> symbols, std::span<const Lesson> lessons,
                                    size_t steps, size_t trained_at,
                                    const std::function<bool()>& keep_going);

  Embedding Embed(const Features& features) const;
  // The bits to add to the price of `symbol` for such a task. 0 for an unknown one.
  double Shift(const Embedding& task, uint64_t symbol) const;
  // From 1 for tasks that it cannot tell apart, down towards 0.
  static double Likeness(const Embedding& a, const Embedding& b);

  std::span<const uint64_t> symbols() const { return symbols_; }
  // As half-precision numbers, little-endian, in base 64.
  std::string weights() const;
  // The size of the library that it was trained on, or 0.
  size_t trained_at() const { return trained_at_; }

 private:
  void SetSymbols(std::vector<uint64_t> symbols);
  void Learn(const Lesson& lesson, float rate, Random& random);

  std::vector<uint64_t> symbols_;
  absl::flat_hash_map<uint64_t, size_t> indexes_;
  // kWidth for each feature, and then for each symbol.
  std::vector<float> weights_;
  size_t trained_at_ = 0;
};

}  // namespace levin
