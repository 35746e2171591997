#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "compress/abstraction.h"
#include "compress/corpus.h"
#include "compress/forest.h"

namespace levin::compress {

// Abstractions in the order in which they rewrite some programs, with the programs after each.
// Rewriting the same programs with the same abstractions later gives exactly the same trees.
class Library {
 public:
  struct Stage {
    Abstraction abstraction;  // Calls only those of earlier stages.
    std::vector<Program> programs;
    Cost gain = 0;  // The programs' cost before, less that after and that of the definition.
  };

  Library(Forest& forest, std::vector<Program> programs);

  [[nodiscard]] std::span<const Stage> stages() const { return stages_; }
  [[nodiscard]] std::span<const Program> originals() const { return originals_; }
  // The programs after the last stage.
  [[nodiscard]] std::span<const Program> programs() const { return ProgramsBefore(stages_.size()); }
  // The cost of those, and of the definitions.
  [[nodiscard]] Cost cost() const { return cost_; }

  // Adds a last stage.
  void Add(const Abstraction& abstraction);

  // The library without some stages, given in order, whose abstractions are inlined in the
  // others. Returns nothing if one of them cannot be.
  [[nodiscard]] std::optional<Library> Without(std::span<const std::size_t> dropped) const;
  [[nodiscard]] std::optional<Library> Without(std::size_t stage) const {
    return Without({&stage, 1});
  }

 private:
  [[nodiscard]] std::span<const Program> ProgramsBefore(std::size_t stage) const {
    return stage == 0 ? originals_ : stages_[stage - 1].programs;
  }
  void AddStage(const Abstraction& abstraction, std::vector<Program> programs);
  // Like Add, given that the abstraction once turned `before` into `after`.
  void Repeat(const Abstraction& abstraction, std::span<const Program> before,
              std::vector<Program> after);

  Forest* forest_;
  std::vector<Program> originals_;
  std::vector<Stage> stages_;
  Cost cost_;
};

}  // namespace levin::compress
