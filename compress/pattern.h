#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "compress/argument.h"
#include "compress/forest.h"

namespace levin::compress {

// One way to fill the next gap of a pattern.
struct Choice {
  Kind kind = Kind::kSymbol;
  Traits traits = 0;
  bool right_first = false;  // For an application: which of its two gaps comes next.
  std::uint32_t value = 0;   // A leaf's node id, a hole's parameter, or a lambda's tag.
  VariableSet passed = 0;    // For a hole.

  auto operator<=>(const Choice&) const = default;
};

// The hash of a pattern that had `hash` and took `choice`. That of the empty pattern is 0.
std::uint64_t HashAfter(std::uint64_t hash, const Choice& choice);

// An abstraction's body under construction: a tree with gaps, which are filled depth first.
class Pattern {
 public:
  explicit Pattern(const Forest& forest) : forest_(forest), gaps_(1) {}

  void Push(const Choice& choice);
  void Pop();

  [[nodiscard]] bool IsComplete() const { return gaps_.empty(); }
  [[nodiscard]] Site next_gap() const { return gaps_.back(); }
  [[nodiscard]] const std::vector<Choice>& choices() const { return choices_; }
  // The site of the hole that introduced each parameter.
  [[nodiscard]] std::span<const Site> parameters() const { return parameters_; }
  [[nodiscard]] std::uint64_t hash() const { return undo_.empty() ? 0 : undo_.back().hash; }

  // No definition that completes this pattern costs less.
  [[nodiscard]] Cost LeastCost() const {
    return forest_.costs().OfDefinition(cost_ + std::ssize(gaps_) * forest_.cheapest_leaf());
  }

 private:
  struct Undo {
    Site gap;
    std::size_t other_gaps;
    std::size_t parameters;
    Cost cost;
    std::uint64_t hash;  // Of the choices up to and including this one.
  };

  const Forest& forest_;
  std::vector<Choice> choices_;
  std::vector<Undo> undo_;
  std::vector<Site> gaps_;
  std::vector<Site> parameters_;
  Cost cost_ = 0;
};

// The body that the choices of a complete pattern describe.
NodeId BuildBody(Forest& forest, std::span<const Choice> choices);

}  // namespace levin::compress
