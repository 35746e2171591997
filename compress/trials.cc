#include "compress/trials.h"

#include <algorithm>
#include <random>
#include <utility>
#include <vector>

namespace levin::compress {
namespace {

constexpr std::size_t kMostInlined = 10;
constexpr std::size_t kMostSpare = 2;
// A sample is a half, a quarter or an eighth of the tasks, but on average has at least so many.
constexpr std::size_t kSampleSizes = 3;
constexpr std::size_t kFewestSampled = 16;
// At first, a library may be kept though it costs this many times more than the least useful
// abstraction gains. That falls to nothing.
constexpr double kFirstTolerance = 4;
// A rewrite takes about as long as this many steps for each distinct subtree.
constexpr std::uint64_t kStepsPerRewrite = 4;

class Explorer {
 public:
  Explorer(Forest& forest, const Library& start, SearchOptions options, std::uint64_t budget)
      : forest_(forest),
        start_(start),
        options_(std::move(options)),
        budget_(budget),
        random_(start.cost()),
        rewrite_steps_(kStepsPerRewrite * Corpus(forest, start.originals()).roots().size()) {}

  TrialsResult Run(int trials) {
    Library best = start_;
    Library current = start_;
    const auto least_gain =
        static_cast<double>(std::ranges::min(start_.stages(), {}, &Library::Stage::gain).gain);
    for (int trial = 0; trial < trials && HasSteps(); ++trial) {
      const double left = 1 - std::max(static_cast<double>(trial) / trials,
                                       static_cast<double>(steps_) / static_cast<double>(budget_));
      const double tolerance = kFirstTolerance * std::max(least_gain, 0.0) * left *
                               std::generate_canonical<double, 32>(random_);
      std::optional<Library> next = Vary(current);
      if (next && static_cast<double>(next->cost() - current.cost()) <= tolerance)
        current = *std::move(next);
      if (current.cost() < best.cost()) best = current;
    }
    return {.library = std::move(best), .steps = steps_, .stopped = stopped_};
  }

 private:
  [[nodiscard]] bool HasSteps() const { return steps_ < budget_ && !stopped_; }

  std::optional<Library> Vary(const Library& library) {
    const std::size_t size = library.stages().size();
    std::vector<std::size_t> inlined(1 + random_() % kMostInlined);
    for (std::size_t& stage : inlined) stage = random_() % size;
    std::ranges::sort(inlined);
    std::optional<Library> rest = library.Without(inlined);
    steps_ += rewrite_steps_ * (size - inlined.front());
    if (!rest) return std::nullopt;
    // Two abstractions may do together what neither is worth alone, so some are added on trial.
    const std::size_t most = size + random_() % (kMostSpare + 1);
    while (rest->stages().size() < most && HasSteps() && AddFromSample(*rest)) continue;
    while (rest && rest->stages().size() > size) rest = WithoutLeastUseful(*rest);
    return rest && rest->stages().size() == size ? std::move(rest) : std::nullopt;
  }

  std::optional<Library> WithoutLeastUseful(const Library& library) {
    std::optional<Library> best;
    for (std::size_t stage = 0; stage < library.stages().size() && HasSteps(); ++stage) {
      std::optional<Library> rest = library.Without(stage);
      steps_ += rewrite_steps_ * (library.stages().size() - stage) / 2;
      if (rest && (!best || rest->cost() < best->cost())) best = std::move(rest);
    }
    return best;
  }

  bool AddFromSample(Library& library) {
    const std::size_t one_in = std::clamp<std::size_t>(
        library.programs().size() / kFewestSampled, 1, std::size_t{2} << random_() % kSampleSizes);
    const std::uint64_t salt = random_();
    std::vector<Program> sample;
    for (const Program& program : library.programs()) {
      if (Mix(salt, program.task) % one_in == 0) sample.push_back(program);
    }
    const SearchResult found =
        FindBestAbstraction(forest_, sample, options_, {.steps = budget_ - steps_}, known_bounds_);
    steps_ += found.steps + 2 * rewrite_steps_;
    stopped_ = found.stopped;
    if (found.body) library.Add(AbstractionFor(*found.body, library));
    return found.body.has_value();
  }

  // A body that is found again gets its old name, so that the rewrite adds no nodes to the forest.
  Abstraction AbstractionFor(NodeId body, const Library& library) {
    const auto known = defined_.find(body);
    const bool reusable =
        known != defined_.end() && std::ranges::none_of(library.stages(), [&](const auto& stage) {
          return stage.abstraction.name == known->second.name;
        });
    return reusable ? known->second : defined_[body] = Define(forest_, body);
  }

  Forest& forest_;
  const Library& start_;
  SearchOptions options_;
  std::uint64_t budget_;
  // Seeded by the start, so that a further round takes other paths.
  std::mt19937_64 random_;
  std::uint64_t rewrite_steps_;
  KnownBounds known_bounds_;
  absl::flat_hash_map<NodeId, Abstraction> defined_;
  std::uint64_t steps_ = 0;
  bool stopped_ = false;
};

}  // namespace

TrialsResult TryOtherLibraries(Forest& forest, const Library& start, SearchOptions options,
                               int trials, std::uint64_t steps) {
  options.threads = 1;
  return Explorer(forest, start, std::move(options), steps).Run(trials);
}

}  // namespace levin::compress
