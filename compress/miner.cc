#include "compress/miner.h"

#include <algorithm>
#include <utility>

#include "compress/trials.h"

namespace levin::compress {
namespace {

constexpr std::uint64_t kStepsPerTrial = 15'000;
// Where the greedy library took this many times the trials' steps, hardly one of them would end.
constexpr std::uint64_t kTooHardForTrials = 3;
// A round of trials that saves one part in this many is followed by another.
constexpr Cost kTellingPart = 100;

class Miner {
 public:
  Miner(Forest& forest, std::vector<Program> programs, MinerOptions options)
      : forest_(forest), options_(std::move(options)), library_(forest, std::move(programs)) {}

  MinerResult Run() && {
    Fill();
    if (IsFull() && library_.stages().size() > 1) {
      RunTrials();
      TrySwaps();
    }
    while (DropUnprofitable()) Fill();
    return {.library = std::move(library_),
            .steps = steps_,
            .stopped = stopped_,
            .exhausted = exhausted_};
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
    std::optional<NodeId> body;
    while (CanSearch()) {
      const SearchResult found = Search(library, least_gain);
      if (found.body) body = found.body;
      if (!found.exhausted || !options_.narrow_when_exhausted || options_.search.max_arity < 2)
        break;
      options_.search.max_arity /= 2;
      least_gain = std::max(least_gain, found.gain + 1);
    }
    if (body) library.Add(Define(forest_, *body));
    return body.has_value();
  }

  SearchResult Search(const Library& library, Cost least_gain) {
    std::uint64_t budget = options_.step_budget;
    // Half is held back, so that one hard search does not starve all that follow.
    if (budget != kUnlimitedSteps && options_.max_abstractions > 1) {
      budget = (budget - steps_ + 1) / 2;
    }
    const SearchResult found = FindBestAbstraction(forest_, library.programs(), options_.search,
                                                   {least_gain, budget}, known_bounds_);
    steps_ += found.steps;
    stopped_ = found.stopped;
    exhausted_ = exhausted_ || found.exhausted;
    return found;
  }

  bool DropUnprofitable() {
    const std::size_t size = library_.stages().size();
    for (std::size_t stage = size; stage-- > 0 && !stopped_;) {
      std::optional<Library> rest = library_.Without(stage);
      if (rest && rest->cost() <= library_.cost()) library_ = *std::move(rest);
    }
    return library_.stages().size() < size;
  }

  void RunTrials() {
    if (options_.trials == 0 || !CanSearch() || steps_ / kTooHardForTrials > TrialSteps()) return;
    for (bool pays = true; pays && CanSearch();) {
      TrialsResult tried =
          TryOtherLibraries(forest_, library_, options_.search, options_.trials, TrialSteps());
      pays = library_.cost() - tried.library.cost() > library_.cost() / kTellingPart;
      library_ = std::move(tried.library);
      steps_ += tried.steps;
      stopped_ = tried.stopped;
    }
  }

  [[nodiscard]] std::uint64_t TrialSteps() const {
    return std::min(options_.trials * kStepsPerTrial, (options_.step_budget - steps_) / 2);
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
  MinerOptions options_;
  Library library_;
  KnownBounds known_bounds_;
  std::uint64_t steps_ = 0;
  bool stopped_ = false;
  bool exhausted_ = false;
};

}  // namespace

MinerResult Mine(Forest& forest, std::vector<Program> programs, const MinerOptions& options) {
  return Miner(forest, std::move(programs), options).Run();
}

}  // namespace levin::compress
