#include "compress/library.h"

#include <utility>

namespace levin::compress {

Library::Library(Forest& forest, std::vector<Program> programs)
    : forest_(&forest), originals_(std::move(programs)), cost_(TotalCost(forest, originals_)) {}

void Library::Add(const Abstraction& abstraction) {
  AddStage(abstraction, Rewrite(*forest_, abstraction, programs()));
}

std::optional<Library> Library::Without(std::size_t stage) const {
  Library rest(*forest_, originals_);
  Inliner inliner(*forest_, stages_[stage].abstraction);
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    if (i == stage) continue;
    Abstraction abstraction = stages_[i].abstraction;
    const std::optional<NodeId> body = inliner(abstraction.body);
    if (!body) return std::nullopt;
    if (*body == abstraction.body) {
      rest.Repeat(abstraction, ProgramsBefore(i), stages_[i].programs);
    } else {
      abstraction.body = *body;
      rest.Add(abstraction);
    }
  }
  return rest;
}

void Library::AddStage(const Abstraction& abstraction, std::vector<Program> programs) {
  const Cost gain = TotalCost(*forest_, this->programs()) - TotalCost(*forest_, programs) -
                    (*forest_)[abstraction.body].cost - forest_->costs().definition;
  cost_ -= gain;
  stages_.push_back({.abstraction = abstraction, .programs = std::move(programs), .gain = gain});
}

void Library::Repeat(const Abstraction& abstraction, std::span<const Program> before,
                     std::vector<Program> after) {
  const std::span<const Program> now = programs();
  std::vector<Program> changed;
  for (std::size_t i = 0; i < now.size(); ++i) {
    if (now[i] != before[i]) changed.push_back(now[i]);
  }
  if (!changed.empty()) changed = Rewrite(*forest_, abstraction, changed);
  for (std::size_t i = 0, next = 0; i < now.size(); ++i) {
    if (now[i] != before[i]) after[i] = changed[next++];
  }
  AddStage(abstraction, std::move(after));
}

}  // namespace levin::compress
