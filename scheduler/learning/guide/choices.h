// Programs as the choices that a search would make to write them, and what those say of prices.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "interpreter/vocabulary.h"

namespace levin {

// One node of a program.
struct Choice {
  // 0 at the root.
  uint64_t parent;
  uint32_t position;
  uint64_t symbol;
  // The Type::sort() of the value that was needed.
  size_t sort;
};

// A program, and how much it counts for.
struct Precedent {
  Precedent(const Term& program, Type type, double weight);

  std::vector<Choice> choices;
  double weight;
};

// For each symbol of a Prior, how often some programs chose it, and how often its price would have.
struct UseCounts {
  // What these uses add to a price: log2((expected + 1) / (seen + 1)).
  double Shift(size_t index) const;

  std::vector<float> seen;
  std::vector<float> expected;
};

// The functions and then the constants of a vocabulary, as probabilities given a sort of value.
class Prior {
 public:
  explicit Prior(const Vocabulary& vocabulary);

  std::span<const uint64_t> symbols() const { return symbols_; }
  UseCounts Count(std::span<const Precedent> precedents) const;

 private:
  std::vector<uint64_t> symbols_;
  absl::flat_hash_map<uint64_t, size_t> indexes_;
  std::array<std::vector<float>, Type::kSorts> probabilities_;
};

// The discounts of children that `precedents` often chose at one place, and the converse.
std::vector<Vocabulary::Affinity> FitAffinities(std::span<const Precedent* const> precedents);

}  // namespace levin
