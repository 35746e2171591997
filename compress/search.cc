#include "compress/search.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "compress/cover.h"
#include "compress/matches.h"
#include "compress/pattern.h"
#include "compress/work_queue.h"

namespace levin::compress {
namespace {

constexpr std::size_t kMaxPatternNodes = 4'000;  // Bounds the recursion.
constexpr std::size_t kMatchesOnPath = 400'000;  // Past this, memory comes before speed.
constexpr std::uint64_t kStepsPerCheckpoint = 50'000;
// Below these sizes, remembering a bound or handing over a branch costs more than it saves.
constexpr std::size_t kMatchesWorthKeeping = 16;
constexpr std::uint64_t kStepsWorthKeeping = 4'000;
constexpr std::size_t kMatchesWorthSharing = 8;

struct Candidate {
  Cost gain = 0;
  std::vector<Choice> choices;
};

// A total order, so that the winner does not depend on which thread finds what first.
bool IsBetter(const Candidate& a, const Candidate& b) {
  return std::tie(b.gain, a.choices) < std::tie(a.gain, b.choices);
}

// A branch of the search: a pattern and the subtrees that it matches.
struct Job {
  std::vector<Choice> choices;
  std::vector<NodeId> roots;
};

// What the workers of one search share.
struct Round {
  const Corpus& corpus;
  const SearchOptions& options;
  const KnownBounds& known_bounds;
  std::vector<std::uint32_t> sole_tasks;  // Empty unless `across_tasks`.
  std::uint64_t step_budget;
  WorkQueue<Job> queue;
  std::atomic<Cost> bar;                 // The best gain so far. A pattern must at least equal it.
  std::atomic<std::uint64_t> steps = 0;  // Up to each worker's last checkpoint.
};

class Worker {
 public:
  explicit Worker(Round& round)
      : round_(round),
        pattern_(round.corpus.forest()),
        matcher_(round.corpus, pattern_, round.options.max_arity, round.options.higher_order),
        cover_(round.corpus) {}

  void Work() {
    while (const std::optional<Job> job = round_.queue.Take()) Run(*job);
  }

  [[nodiscard]] std::uint64_t steps() const { return steps_; }
  [[nodiscard]] bool stopped() const { return stopped_; }
  [[nodiscard]] const Candidate& best() const { return best_; }
  [[nodiscard]] const auto& bounds() const { return bounds_; }

 private:
  // The branches at one pattern on the current path.
  struct Level {
    Split split;
    std::size_t next = 0;
    bool searched_in_full = true;
  };

  [[nodiscard]] Cost Bar() const { return round_.bar.load(std::memory_order_relaxed); }

  bool MustStop() {
    if (steps_ >= next_checkpoint_ && !stopped_) {
      next_checkpoint_ = steps_ + kStepsPerCheckpoint;
      others_steps_ = (round_.steps += steps_ - std::exchange(reported_steps_, steps_)) - steps_;
      stopped_ = round_.options.keep_going && !round_.options.keep_going();
    }
    return stopped_ || steps_ + others_steps_ >= round_.step_budget;
  }

  [[nodiscard]] bool IsConfinedToOneTask(std::span<const Match> matches) const {
    if (round_.sole_tasks.empty()) return false;
    const std::uint32_t task = round_.sole_tasks[matches.front().root];
    return task != Corpus::kSeveralTasks && std::ranges::all_of(matches, [&](const Match& match) {
             return round_.sole_tasks[match.root] == task;
           });
  }

  // Stands for all that the best completion of the pattern depends on.
  [[nodiscard]] std::uint64_t Fingerprint(std::span<const Match> matches) const {
    std::uint64_t sum = pattern_.hash();
    for (const Match& match : matches) {
      const std::uint32_t task = round_.sole_tasks.empty() ? 0 : round_.sole_tasks[match.root];
      sum += Mix(task, (std::uint64_t{match.root} << 32) | match.occurrences);
    }
    return sum;
  }

  void Run(const Job& job) {
    const std::size_t mark = matcher_.Mark();
    std::vector<Match> matches = matcher_.Start(job.roots);
    for (const Choice& choice : job.choices) {
      matcher_.Advance(matches, choice);
      pattern_.Push(choice);
    }
    job_size_ = job.choices.size();
    Visit(matches);
    while (!pattern_.choices().empty()) pattern_.Pop();
    matcher_.Release(mark);
  }

  // Searches the completions of the pattern. Each gains at most the result, or less than the bar.
  Cost Visit(std::span<const Match> matches) {
    steps_ += matches.size();
    if (matches.empty() || IsConfinedToOneTask(matches)) return 0;
    if (matcher_.HasNeedlessParameter(matches)) return 0;
    if (pattern_.IsComplete()) return Score(matches);
    if (pattern_.choices().size() == kMaxPatternNodes) return 0;
    if (!matcher_.SizesAllow(matches, Bar() + pattern_.LeastCost())) return 0;
    if (matches.size() < kMatchesWorthKeeping) return VisitBranches(matches);

    const std::uint64_t key = Fingerprint(matches);
    const auto known = round_.known_bounds.find(key);
    if (known != round_.known_bounds.end() && known->second < Bar()) return 0;
    const std::uint64_t steps_before = steps_;
    const Cost bound = VisitBranches(matches);
    if (levels_[depth_].searched_in_full && steps_ - steps_before >= kStepsWorthKeeping &&
        !MustStop()) {
      bounds_.emplace_back(key, std::max(bound, Bar() - 1));
    }
    return bound;
  }

  Cost VisitBranches(std::span<const Match> matches) {
    if (depth_ == levels_.size()) levels_.emplace_back();
    Level& level = levels_[depth_++];
    level.next = 0;
    level.searched_in_full = true;
    matcher_.Divide(matches, Bar() + pattern_.LeastCost(), level.split);
    const bool thrifty = depth_ > 1 && depth_ * matches.size() > kMatchesOnPath;
    if (thrifty) SaveMemory(level, levels_[depth_ - 2]);
    Cost bound = 0;
    while (level.next < level.split.branches.size() && !MustStop()) {
      const Branch& branch = level.split.branches[level.next++];
      if (branch.saving - pattern_.LeastCost() < Bar()) continue;
      if (round_.queue.WantsMore()) ShareLargestBranch();
      bound = std::max(bound, VisitBranch(branch, level.split));
    }
    if (thrifty) level.split = {};
    --depth_;
    return bound;
  }

  // A long pattern that keeps most of its matches would hold a copy of them at every level. With
  // its largest branch left to the last, nothing in a level is needed once that branch is divided.
  static void SaveMemory(Level& level, Level& parent) {
    std::ranges::reverse(level.split.branches);
    if (parent.next == parent.split.branches.size()) parent.split.matches = std::vector<Match>();
  }

  Cost VisitBranch(const Branch& branch, Split& split) {
    const std::span<Match> matches = std::span(split.matches).subspan(branch.first, branch.size);
    const std::size_t mark = matcher_.Mark();
    matcher_.Advance(matches, branch.choice);
    pattern_.Push(branch.choice);
    const Cost bound = branch.saving - pattern_.LeastCost() < Bar() ? 0 : Visit(matches);
    pattern_.Pop();
    matcher_.Release(mark);
    return bound;
  }

  Cost Score(std::span<const Match> matches) {
    cover_.Clear();
    for (const Match& match : matches) {
      cover_.Add(match.root, match.saving, matcher_.Arguments(match));
    }
    // Unlike the gain, this bound depends on nothing but the matches, so it may be remembered.
    const Cost bound = cover_.SavingOverPrograms() - pattern_.LeastCost();
    if (bound >= Bar()) {
      Offer(cover_.SavingOverTasks() - pattern_.LeastCost());
      if (round_.corpus.has_alternatives()) steps_ += round_.corpus.programs().size();
    }
    steps_ += cover_.visits();
    return bound;
  }

  void Offer(Cost gain) {
    if (gain < Bar()) return;
    Candidate candidate{.gain = gain, .choices = pattern_.choices()};
    if (IsBetter(candidate, best_)) best_ = std::move(candidate);
    Cost bar = Bar();
    while (bar < gain && !round_.bar.compare_exchange_weak(bar, gain)) {
    }
  }

  // Gives other workers the waiting branch nearest the top, which is likely to take longest.
  void ShareLargestBranch() {
    for (std::size_t depth = 0; depth < depth_; ++depth) {
      Level& level = levels_[depth];
      if (level.next == level.split.branches.size()) continue;
      const Branch& branch = level.split.branches[level.next];
      if (branch.size < kMatchesWorthSharing) continue;
      ++level.next;
      for (std::size_t above = 0; above <= depth; ++above) levels_[above].searched_in_full = false;
      Job job{.choices = pattern_.choices(), .roots = {}};
      job.choices.resize(job_size_ + depth);
      job.choices.push_back(branch.choice);
      for (const Match& match : std::span(level.split.matches).subspan(branch.first, branch.size)) {
        job.roots.push_back(match.root);
      }
      round_.queue.Add(std::move(job));
      return;
    }
  }

  Round& round_;
  Pattern pattern_;
  Matcher matcher_;
  Cover cover_;
  std::deque<Level> levels_;  // The first `depth_` are in use; the rest keep their memory.
  std::size_t depth_ = 0;
  std::size_t job_size_ = 0;  // The choices that the current job began with.
  std::uint64_t steps_ = 0;
  std::uint64_t reported_steps_ = 0;
  std::uint64_t others_steps_ = 0;
  std::uint64_t next_checkpoint_ = 0;
  bool stopped_ = false;
  Candidate best_;
  std::vector<std::pair<std::uint64_t, Cost>> bounds_;
};

}  // namespace

SearchResult FindBestAbstraction(Forest& forest, std::span<const Program> programs,
                                 const SearchOptions& options, SearchLimits limits,
                                 KnownBounds& known_bounds) {
  const int threads = options.threads;
  const Corpus corpus(forest, programs);
  Round round{
      .corpus = corpus,
      .options = options,
      .known_bounds = known_bounds,
      .sole_tasks = options.across_tasks ? corpus.SoleTasks() : std::vector<std::uint32_t>(),
      .step_budget = limits.steps,
      .queue = WorkQueue<Job>(threads),
      .bar = limits.least_gain};
  std::deque<Worker> workers;
  for (int i = 0; i < threads; ++i) workers.emplace_back(round);
  round.queue.Add({.choices = {}, .roots = {corpus.roots().begin(), corpus.roots().end()}});
  {
    std::vector<std::jthread> helpers;
    for (int i = 1; i < threads; ++i) helpers.emplace_back(&Worker::Work, &workers[i]);
    workers.front().Work();
  }

  SearchResult result;
  for (const Worker& worker : workers) {
    result.steps += worker.steps();
    result.stopped = result.stopped || worker.stopped();
    for (const auto& [key, bound] : worker.bounds()) known_bounds[key] = bound;
  }
  result.exhausted = result.steps >= limits.steps;
  const Candidate& best = std::ranges::min_element(workers, IsBetter, &Worker::best)->best();
  if (best.gain > 0) {
    result.body = BuildBody(forest, best.choices);
    result.gain = best.gain;
  }
  return result;
}

}  // namespace levin::compress
