#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "interpreter/term.h"
#include "scheduler/judge/verdict.h"

namespace levin {

// Hash(Task). Problems with the same examples share one.
using TaskKey = uint64_t;

struct Candidate {
  Term program;
  Verdict verdict;
};

// What is known about one task.
struct BestPrograms {
  // The few best exact or approximate programs, best first.
  std::vector<Candidate> programs;
  // Kept only while there are no `programs`.
  std::optional<Candidate> nearest_miss;
  // The sweep that first brought a program, and the one that brought the best.
  uint32_t solved_sweep = 0;
  uint32_t improved_sweep = 0;
  // Whether the best, or one that it has taken over from, has been trusted. Someone may rely on it.
  bool was_trusted = false;

  const Candidate* best() const { return programs.empty() ? nullptr : &programs.front(); }
  bool exact() const { return best() != nullptr && best()->verdict.fit == Verdict::Fit::kExact; }
  bool trusted() const { return best() != nullptr && best()->verdict.trusted; }
  bool convincing() const { return best() != nullptr && best()->verdict.convincing(); }
  // The programs, or else the nearest miss.
  std::span<const Candidate> Candidates() const {
    return nearest_miss ? std::span(&*nearest_miss, 1) : std::span(programs);
  }
  bool Has(const Term& program) const {
    return std::ranges::count(Candidates(), program, &Candidate::program) != 0;
  }
};

// The best programs of every task about which nothing is known.
inline const std::shared_ptr<const BestPrograms>& NoPrograms() {
  static const auto none = std::make_shared<const BestPrograms>();
  return none;
}

}  // namespace levin
