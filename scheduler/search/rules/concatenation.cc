// cons and append: the output as a shortest path through pieces, each a stored term or a literal.
// What the best paths from either end leave uncovered is a smaller goal.
#include <algorithm>
#include <queue>

#include "interpreter/hash.h"
#include "scheduler/search/rules/pieces.h"

namespace levin::search {
namespace {

// A way to cover the start of every output, or the end.
struct Path {
  // How many items it covers, row by row and in all.
  std::vector<uint16_t> covered;
  size_t total = 0;
  int cost = 0;
  // The path before its last piece.
  size_t previous = 0;
  const Piece* piece = nullptr;
};

class PathSearch {
 public:
  PathSearch(Split& split, Pieces& pieces, bool backwards)
      : split_(split), pieces_(pieces), backwards_(backwards) {
    paths_.push_back({.covered = std::vector<uint16_t>(split.goal().outputs.size())});
    split.EveryRow([&](size_t row) {
      items_ += split.output(row).size();
      return true;
    });
  }

  // Offers each whole path that it finds.
  void Run() {
    constexpr size_t kMostPaths = 50'000;
    open_.emplace(0, 0);
    while (!open_.empty() && !split_.meter().exhausted() && paths_.size() < kMostPaths) {
      const size_t from = open_.top().second;
      open_.pop();
      if (paths_[from].cost >= split_.bound()) continue;
      for (const Piece& piece : pieces_.stored()) Extend(from, piece);
      for (const Piece* piece :
           pieces_.LiteralsAt([&](size_t row) { return Rest(paths_[from], row); }, backwards_)) {
        Extend(from, *piece);
      }
    }
  }

  // The empty path, and a few that cover the most for their cost.
  std::vector<const Path*> Promising(size_t count) const {
    std::vector<const Path*> best;
    for (const Path& path : paths_) {
      if (path.total != 0 && path.total < items_ && Promise(path) < kLeastPromise)
        best.push_back(&path);
    }
    std::ranges::stable_sort(best, {}, [&](const Path* path) { return Promise(*path); });
    best.resize(std::min(best.size(), count));
    best.push_back(&paths_.front());
    return best;
  }

  // The path's pieces, from left to right.
  std::vector<Part> PartsOf(const Path& last) const {
    std::vector<Part> parts;
    for (const Path* path = &last; path->piece != nullptr; path = &paths_[path->previous])
      parts.push_back(pieces_.PartOf(*path->piece));
    if (!backwards_) std::ranges::reverse(parts);
    return parts;
  }

  double Promise(const Path& path) const {
    // What an item of output is worth, and the most that a whole output is.
    constexpr double kItemBits = 2.5;
    constexpr double kMostBits = 200;
    return path.cost - (static_cast<double>(path.total) *
                        std::min(kItemBits, kMostBits / static_cast<double>(items_)));
  }

 private:
  static constexpr double kLeastPromise = 8;

  Value Rest(const Path& path, size_t row) const {
    const Value output = split_.output(row);
    return output.Slice(backwards_ ? 0 : path.covered[row], output.size() - path.covered[row]);
  }

  void Extend(size_t from, const Piece& piece) {
    const Path& path = paths_[from];
    const int cost = path.cost + piece.cost;
    split_.meter().Charge(2);
    const bool fits =
        cost < split_.bound() + pieces_.joint_cost() && split_.EveryRow([&](size_t row) {
          const Value rest = Rest(path, row);
          const Value part = piece.At(row);
          return part.size() <= rest.size() &&
                 Equal(part, rest.Slice(backwards_ ? rest.size() - part.size() : 0, part.size()));
        });
    if (!fits) return;
    Path next{.covered = path.covered,
              .total = path.total,
              .cost = cost,
              .previous = from,
              .piece = &piece};
    uint64_t key = 0;
    split_.EveryRow([&](size_t row) {
      next.covered[row] += piece.At(row).size();
      next.total += piece.At(row).size();
      key = Mix(key, next.covered[row]);
      return split_.meter().Charge(4);
    });
    int& cheapest = cheapest_.try_emplace(key, INT32_MAX).first->second;
    if (cost >= cheapest) return;
    cheapest = cost;
    if (next.total == items_) {
      if (const auto whole = pieces_.Assemble(PartsOf(next))) split_.Offer(*whole);
      return;
    }
    open_.emplace(Promise(next), paths_.size());
    paths_.push_back(std::move(next));
  }

  Split& split_;
  Pieces& pieces_;
  bool backwards_;
  size_t items_ = 0;
  std::deque<Path> paths_;
  absl::flat_hash_map<uint64_t, int> cheapest_;
  std::priority_queue<std::pair<double, size_t>, std::vector<std::pair<double, size_t>>,
                      std::greater<>>
      open_;
};

void SolveMiddles(Split& split, const Pieces& pieces, const PathSearch& forwards,
                  const PathSearch& backwards) {
  constexpr size_t kEndsTried = 3;
  std::vector<std::pair<const Path*, const Path*>> ends;
  for (const Path* front : forwards.Promising(kEndsTried)) {
    for (const Path* back : backwards.Promising(kEndsTried)) {
      const bool leaves_room = split.EveryRow([&](size_t row) {
        return front->covered[row] + back->covered[row] <= std::ssize(split.output(row).items());
      });
      if (leaves_room && front->total + back->total != 0) ends.emplace_back(front, back);
    }
  }
  std::ranges::stable_sort(ends, {}, [&](const auto& pair) {
    return forwards.Promise(*pair.first) + backwards.Promise(*pair.second);
  });
  size_t rank = 0;
  for (const auto& [front, back] : ends) {
    const Goal goal = split.Subgoal(split.goal().type, [&](size_t row) {
      return split.output(row).Slice(
          front->covered[row], split.output(row).size() - front->covered[row] - back->covered[row]);
    });
    const auto middle = split.Solve(goal, front->cost + back->cost, ShareOfRank(++rank));
    if (!middle) continue;
    std::vector<Part> parts = forwards.PartsOf(*front);
    parts.push_back({*middle, false});
    std::ranges::copy(backwards.PartsOf(*back), std::back_inserter(parts));
    if (const auto whole = pieces.Assemble(parts)) split.Offer(*whole);
  }
}

void InvertConcatenation(Split& split) {
  if (split.Role("cons") == nullptr && split.Role("append") == nullptr) return;
  if (split.EveryRow([&](size_t row) { return split.output(row).size() < 2; })) return;
  Pieces pieces(split);
  PathSearch forwards(split, pieces, false);
  PathSearch backwards(split, pieces, true);
  for (PathSearch* search : {&forwards, &backwards}) {
    const StepMeter::Allowance allowance(split.meter(), 0.25);
    search->Run();
  }
  SolveMiddles(split, pieces, forwards, backwards);
}

}  // namespace

const Rule kConcatenationRule{.fits = IsList, .apply = InvertConcatenation, .share = 1};

}  // namespace levin::search
