#include "compress/library.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace levin::compress {

Library::Library(Forest& forest, std::vector<Program> programs)
    : forest_(&forest), originals_(std::move(programs)), cost_(TotalCost(forest, originals_)) {}

void Library::Add(const Abstraction& abstraction) {
  AddStage(abstraction, Rewrite(*forest_, abstraction, programs()));
}

std::optional<Library> Library::Without(std::span<const std::size_t> dropped) const {
  Library rest(*forest_, originals_);
  std::deque<Inliner> inliners;
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    Abstraction abstraction = stages_[i].abstraction;
    for (Inliner& inliner : inliners) {
      const std::optional<NodeId> body = inliner(abstraction.body);
      if (!body) return std::nullopt;
      abstraction.body = *body;
    }
    if (std::ranges::binary_search(dropped, i)) {
      inliners.emplace_back(*forest_, abstraction);
    } else if (abstraction.body == stages_[i].abstraction.body) {
      rest.Repeat(abstraction, ProgramsBefore(i), stages_[i].programs);
    } else {
      rest.Add(abstraction);
    }
  }
  return rest;
}

void Library::AddStage(const Abstraction& abstraction, std::vector<Program> programs) {
  const Cost gain = TotalCost(*forest_, this->programs()) - TotalCost(*forest_, programs) -
                    forest_->costs().OfDefinition((*forest_)[abstraction.body].cost);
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
