#include "compress/trials.h"

#include <algorithm>
#include <random>
#include <utility>
#include <vector>

namespace levin::compress {
namespace {

constexpr std::size_t kMostInlined = 3;
constexpr std::size_t kSampleOneIn = 8;
constexpr std::size_t kFewestSampled = 16;  // On average. A smaller corpus is searched whole.
// After this many trials without a gain, another path from the start is the better bet.
constexpr int kPatience = 40;
// A rewrite takes about as long as this many steps for each distinct subtree.
constexpr std::uint64_t kStepsPerRewrite = 4;

class Explorer {
 public:
  Explorer(Forest& forest, const Library& start, SearchOptions options, std::uint64_t budget)
      : forest_(forest),
        start_(start),
        options_(std::move(options)),
        budget_(budget),
        rewrite_steps_(kStepsPerRewrite * Corpus(forest, start.originals()).roots().size()) {}

  TrialsResult Run(int trials) {
    Library best = start_;
    Library current = start_;
    for (int idle = 0; trials > 0 && HasSteps(); --trials) {
      std::optional<Library> next = Vary(current);
      idle = next && next->cost() < current.cost() ? 0 : idle + 1;
      // A tie is taken too, since a new order of the stages opens new moves.
      if (next && next->cost() <= current.cost()) current = *std::move(next);
      if (current.cost() < best.cost()) best = current;
      if (idle == kPatience) {
        current = start_;
        idle = 0;
      }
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
    while (rest && rest->stages().size() < size) {
      if (!HasSteps() || !AddFromSample(*rest)) return std::nullopt;
    }
    return rest;
  }

  bool AddFromSample(Library& library) {
    const std::size_t one_in =
        std::clamp<std::size_t>(library.programs().size() / kFewestSampled, 1, kSampleOneIn);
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
  std::uint64_t rewrite_steps_;
  std::mt19937_64 random_;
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
