#include "compress/miner.h"

#include <algorithm>
#include <utility>

namespace levin::compress {
namespace {

class Miner {
 public:
  Miner(Forest& forest, std::vector<Program> programs, const MinerOptions& options)
      : forest_(forest), options_(options), library_(forest, std::move(programs)) {}

  MinerResult Run() && {
    Fill();
    if (IsFull() && library_.stages().size() > 1) TrySwaps();
    while (DropUnprofitable()) Fill();
    return {.library = std::move(library_), .steps = steps_, .stopped = stopped_};
  }

 private:
  [[nodiscard]] bool IsFull() const {
    return std::ssize(library_.stages()) >= options_.max_abstractions;
  }
  [[nodiscard]] bool CanSearch() const { return !stopped_ && steps_ < options_.step_budget; }

  void Fill() {
    while (!IsFull() && Extend(library_, 1)) {
    }
  }

  // Adds the best abstraction, if it gains at least `least_gain`.
  bool Extend(Library& library, Cost least_gain) {
    if (!CanSearch()) return false;
    std::uint64_t budget = options_.step_budget;
    // Half is held back, so that one hard search does not starve all that follow.
    if (budget != kUnlimitedSteps && options_.max_abstractions > 1) {
      budget = (budget - steps_ + 1) / 2;
    }
    const SearchResult found = FindBestAbstraction(forest_, library.programs(), options_.search,
                                                   {least_gain, budget}, known_bounds_);
    steps_ += found.steps;
    stopped_ = found.stopped;
    if (found.body) library.Add(Define(forest_, *found.body));
    return found.body.has_value();
  }

  bool DropUnprofitable() {
    const std::size_t size = library_.stages().size();
    for (std::size_t stage = size; stage-- > 0 && !stopped_;) {
      std::optional<Library> rest = library_.Without(stage);
      if (rest && rest->cost() <= library_.cost()) library_ = *std::move(rest);
    }
    return library_.stages().size() < size;
  }

  void TrySwaps() {
    // A replacement goes last, which moves the next candidate into its place.
    std::size_t stage = 0;
    for (std::size_t left = library_.stages().size(); left > 0 && CanSearch(); --left) {
      std::optional<Library> rest = library_.Without(stage);
      if (rest && Extend(*rest, std::max<Cost>(rest->cost() - library_.cost(), 0) + 1)) {
        library_ = *std::move(rest);
      } else {
        ++stage;
      }
    }
  }

  Forest& forest_;
  const MinerOptions& options_;
  Library library_;
  KnownBounds known_bounds_;
  std::uint64_t steps_ = 0;
  bool stopped_ = false;
};

}  // namespace

MinerResult Mine(Forest& forest, std::vector<Program> programs, const MinerOptions& options) {
  return Miner(forest, std::move(programs), options).Run();
}

}  // namespace levin::compress
