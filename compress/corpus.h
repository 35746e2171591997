#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "compress/forest.h"

namespace levin::compress {

struct Program {
  NodeId tree = 0;
  // Programs of one task are alternatives, and only the cheapest counts. A task's programs are
  // adjacent in any list of programs.
  std::uint32_t task = 0;

  bool operator==(const Program&) const = default;
};

// The sum, over tasks, of the least `cost(tree)` among the task's programs.
template <typename CostOf>
Cost SumOfCheapest(std::span<const Program> programs, CostOf cost) {
  Cost sum = 0;
  for (auto program = programs.begin(); program != programs.end();) {
    const std::uint32_t task = program->task;
    Cost cheapest = cost(program->tree);
    for (++program; program != programs.end() && program->task == task; ++program) {
      cheapest = std::min(cheapest, cost(program->tree));
    }
    sum += cheapest;
  }
  return sum;
}

Cost TotalCost(const Forest& forest, std::span<const Program> programs);

// The distinct subtrees of some programs, and how often each occurs.
class Corpus {
 public:
  // Both arguments must outlive the corpus.
  Corpus(const Forest& forest, std::span<const Program> programs);

  [[nodiscard]] const Forest& forest() const { return forest_; }
  [[nodiscard]] std::span<const Program> programs() const { return programs_; }
  [[nodiscard]] bool has_alternatives() const { return has_alternatives_; }

  // The subtrees that a call may replace, children first.
  [[nodiscard]] std::span<const NodeId> roots() const { return roots_; }

  // Every id in the programs is below this one.
  [[nodiscard]] NodeId id_limit() const { return static_cast<NodeId>(occurrences_.size()); }
  [[nodiscard]] std::uint32_t occurrences(NodeId id) const { return occurrences_[id]; }

  // By id, the one task in which a subtree occurs, or else kSeveralTasks.
  static constexpr std::uint32_t kSeveralTasks = ~std::uint32_t{0};
  [[nodiscard]] std::vector<std::uint32_t> SoleTasks() const;

 private:
  const Forest& forest_;
  std::span<const Program> programs_;
  bool has_alternatives_ = false;
  std::vector<NodeId> roots_;
  std::vector<std::uint32_t> occurrences_;
};

}  // namespace levin::compress
