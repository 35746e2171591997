// cons and append: the output as a shortest path through pieces, each a stored term or a literal.
// What the best paths from either end leave uncovered is a smaller goal.
#include <algorithm>
#include <deque>
#include <queue>
#include <ranges>

#include "absl/functional/function_ref.h"
#include "interpreter/hash.h"
#include "scheduler/search/rules/rules.h"

namespace levin::search {
namespace {

// Something that may stand somewhere in every output of a list goal.
struct Piece {
  // A stored term, or null for `literal`.
  const Entry* entry;
  Value literal;
  // Whether it is one item, rather than a list of them.
  bool is_item;
  // With that of joining it on.
  int cost;

  // The items that it gives on a row.
  Value At(size_t row) const {
    const Value* value = entry != nullptr ? &entry->values[row] : &literal;
    return is_item ? Value::Sequence(value, 1) : *value;
  }
};

struct Part {
  Solution solution;
  bool is_item;
};

// The pieces of a list goal, and how to put them together with the functions at hand.
class Pieces {
 public:
  explicit Pieces(Split& split)
      : split_(split),
        cons_(split.Role("cons")),
        append_(split.Role("append")),
        element_(split.universe().ElementOf(split.goal().type)) {
    if (cons_ != nullptr || split.Role("list") != nullptr) Collect(element_, true);
    Collect(split.goal().type, false);
  }

  const std::vector<Piece>& stored() const { return stored_; }
  // What the last piece saves, for having nothing joined on to it.
  int joint_cost() const { return (append_ != nullptr ? append_ : cons_)->cost; }

  // The literals with which rest(row) starts, or ends, on every row.
  std::vector<const Piece*> LiteralsAt(absl::FunctionRef<Value(size_t row)> rest, bool at_end) {
    constexpr size_t kLongestLiteral = 64;
    std::vector<const Piece*> found;
    if (!split_.grammar().open_literals() || split_.row_count() < 2) return found;
    const auto end_of = [&](size_t row, size_t size) {
      return rest(row).Slice(at_end ? rest(row).size() - size : 0, size);
    };
    const size_t first = split_.rows().front();
    const Type type = split_.universe().type(split_.goal().type);
    for (size_t size = 1; size <= kLongestLiteral && size <= rest(first).size(); ++size) {
      const Value common = end_of(first, size);
      if (!split_.EveryRow([&](size_t row) {
            return size <= rest(row).size() && Equal(end_of(row, size), common);
          }))
        break;
      split_.meter().Charge(split_.row_count() + size);
      const bool is_item = size == 1 && type != Type::Str();
      const Value literal = is_item ? common[0] : common;
      const int cost = ToCost(LiteralBits(literal, is_item ? type.element() : type)) + joint_cost();
      found.push_back(&literals_.emplace_back(
          Piece{.entry = nullptr, .literal = literal, .is_item = is_item, .cost = cost}));
    }
    return found;
  }

  Part PartOf(const Piece& piece) const {
    if (piece.entry != nullptr) return {split_.Of(*piece.entry), piece.is_item};
    const Type type = split_.universe().type(piece.is_item ? element_ : split_.goal().type);
    return {{Term::Quote(piece.literal, type), piece.cost - joint_cost()}, piece.is_item};
  }

  // Nothing if that takes a function that the grammar lacks.
  std::optional<Solution> Assemble(const std::vector<Part>& parts) const {
    std::optional<Solution> whole;
    for (const auto& [part, is_item] : std::views::reverse(parts)) {
      const std::optional<Solution> list = is_item ? Singleton(part) : part;
      if (!whole) {
        whole = list;
      } else {
        whole = is_item && cons_ != nullptr ? split_.Call(cons_, {part, whole})
                                            : split_.Call(append_, {list, whole});
      }
      if (!whole) break;
    }
    return whole;
  }

 private:
  std::optional<Solution> Singleton(const Solution& item) const {
    if (const Production* list = split_.Role("list")) return split_.Call(list, {item});
    return split_.Call(cons_, {item, split_.Call(split_.Role("nil"), {})});
  }

  void Collect(TypeId type, bool items) {
    const StepMeter::Allowance allowance(split_.meter(), items ? 0.1 : 0.3);
    // Each path tries every piece, so there must be steps left for some dozens of paths.
    const size_t most =
        stored_.size() + std::clamp<size_t>(split_.meter().remaining() / 200, 20, 4000);
    const int joint = items && cons_ != nullptr ? cons_->cost : joint_cost();
    split_.solver().Scan(type, split_.bound(), 2, [&](const Entry& entry) {
      const Piece piece{
          .entry = &entry, .literal = Value::Empty(), .is_item = items, .cost = entry.cost + joint};
      size_t filled = 0;
      const bool occurs = split_.EveryRow([&](size_t row) {
        if (entry.values[row].failed()) return false;
        const Value part = piece.At(row);
        const Value output = split_.output(row);
        if (part.empty() || part.size() > output.size()) return part.empty();
        ++filled;
        return PlaceOf(part, output, split_.meter()) < output.size();
      });
      // A piece that is empty on most rows is there to patch up the others.
      if (occurs && 3 * filled >= split_.row_count()) stored_.push_back(piece);
      return stored_.size() < most;
    });
  }

  Split& split_;
  const Production* cons_;
  const Production* append_;
  TypeId element_;
  std::vector<Piece> stored_;
  std::deque<Piece> literals_;
};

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
    for (const size_t row : split.rows()) items_ += split.output(row).size();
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
      split_.Offer(pieces_.Assemble(PartsOf(next)));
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
    split.Offer(pieces.Assemble(parts));
  }
}

}  // namespace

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

}  // namespace levin::search
