// cons and append: the output as a shortest path through pieces, each a stored term or a literal.
// What the best paths from either end leave uncovered is a smaller goal.
#include <algorithm>
#include <deque>
#include <queue>
#include <ranges>

#include "absl/functional/function_ref.h"
#include "interpreter/hash.h"
#include "scheduler/search/rules/rules.h"
#include "scheduler/search/text/cuts.h"
#include "scheduler/search/text/dates.h"
#include "scheduler/search/text/numbers.h"

namespace levin::search {
namespace {

// Something that may stand somewhere in every output of a list goal.
struct Piece {
  // It is a stored term, a recipe, or else the literal.
  const Entry* entry = nullptr;
  const Recipe* recipe = nullptr;
  Value literal = Value::Empty();
  // Whether it is one item, rather than a list of them.
  bool is_item = false;
  // With that of joining it on, and a recipe's unease.
  int cost = 0;

  // The items that it gives on a row.
  Value At(size_t row) const {
    if (recipe != nullptr) return recipe->values[row];
    const Value* value = entry != nullptr ? &entry->values[row] : &literal;
    return is_item ? Value::Sequence(value, 1) : *value;
  }
};

struct Part {
  Solution solution;
  bool is_item;
};

// The inverses of the built-ins that cut text and write dates and numbers.
struct TextInverses {
  explicit TextInverses(Split& split) : sheet(split), dates(sheet), numbers(sheet) {
    const StepMeter::Allowance allowance(split.meter(), 0.6);
    cuts.emplace(sheet);
  }

  Sheet sheet;
  DateFormats dates;
  NumberFormats numbers;
  std::optional<Cuts> cuts;
};

// The pieces of a list goal, and how to put them together with the functions at hand.
class Pieces {
 public:
  // They come from `text` or, if that is null, from the table.
  Pieces(Split& split, TextInverses* text)
      : split_(split),
        text_(text),
        cons_(split.Role("cons")),
        append_(split.Role("append")),
        element_(split.universe().ElementOf(split.goal().type)) {
    if (text != nullptr) return;
    if (cons_ != nullptr || split.Role("list") != nullptr) Collect(element_, true);
    Collect(split.goal().type, false);
  }

  const std::vector<Piece>& stored() const { return stored_; }
  // What the last piece saves, for having nothing joined on to it.
  int joint_cost() const { return (append_ != nullptr ? append_ : cons_)->cost; }

  // How far unease may take a path's cost past the bound.
  int slack() const { return text_ != nullptr ? kMostUnease : 0; }

  // The pieces other than stored ones with which rest(row) starts, or ends, on every row.
  std::vector<const Piece*> At(absl::FunctionRef<Value(size_t row)> rest, bool at_end) {
    std::vector<const Piece*> found = LiteralsAt(rest, at_end);
    if (text_ == nullptr) return found;
    const std::vector<Value> rests = split_.Subgoal(split_.goal().type, rest).outputs;
    const auto add = [&](const Recipes& recipes) {
      for (const Recipe* recipe : recipes) {
        const int cost = recipe->cost + text_->sheet.Unease(*recipe) + joint_cost();
        found.push_back(&made_.emplace_back(Piece{.recipe = recipe, .cost = cost}));
      }
    };
    add(text_->cuts->At(rests, at_end));
    if (at_end) return found;
    add(text_->dates.At(rests));
    add(text_->numbers.At(rests));
    return found;
  }

  // The literals with which rest(row) starts, or ends, on every row.
  std::vector<const Piece*> LiteralsAt(absl::FunctionRef<Value(size_t row)> rest, bool at_end) {
    constexpr size_t kLongestLiteral = 64;
    std::vector<const Piece*> found;
    if (!split_.grammar().open_literals() || (split_.row_count() < 2 && text_ == nullptr))
      return found;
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
      found.push_back(
          &made_.emplace_back(Piece{.literal = literal, .is_item = is_item, .cost = cost}));
    }
    return found;
  }

  Part PartOf(const Piece& piece) const {
    if (piece.recipe != nullptr) return {text_->sheet.ToSolution(*piece.recipe), false};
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
      const Piece piece{.entry = &entry, .is_item = items, .cost = entry.cost + joint};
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

  static constexpr int kMostUnease = 40;

  Split& split_;
  TextInverses* text_;
  const Production* cons_;
  const Production* append_;
  TypeId element_;
  std::vector<Piece> stored_;
  std::deque<Piece> made_;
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
      : split_(split),
        pieces_(pieces),
        backwards_(backwards),
        bound_(split.bound() + pieces.joint_cost() + pieces.slack()) {
    paths_.push_back({.covered = std::vector<uint16_t>(split.goal().outputs.size())});
    for (const size_t row : split.rows()) items_ += split.output(row).size();
  }

  // Offers the cheapest whole path that it finds.
  void Run(double fraction) {
    const StepMeter::Allowance allowance(split_.meter(), fraction);
    constexpr size_t kMostPaths = 50'000;
    open_.emplace(0, 0);
    while (!open_.empty() && !split_.meter().exhausted() && paths_.size() < kMostPaths) {
      const size_t from = open_.top().second;
      open_.pop();
      if (paths_[from].cost + pieces_.joint_cost() >= bound_) continue;
      for (const Piece& piece : pieces_.stored()) Extend(from, piece);
      for (const Piece* piece :
           pieces_.At([&](size_t row) { return Rest(paths_[from], row); }, backwards_)) {
        Extend(from, *piece);
      }
    }
    split_.Offer(best_);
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
    const bool fits = cost < bound_ && split_.EveryRow([&](size_t row) {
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
      if (auto whole = pieces_.Assemble(PartsOf(next)))
        std::tie(best_, bound_) = std::pair(std::move(whole), cost);
      return;
    }
    open_.emplace(Promise(next), paths_.size());
    paths_.push_back(std::move(next));
  }

  Split& split_;
  Pieces& pieces_;
  bool backwards_;
  int bound_;
  std::optional<Solution> best_;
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
    const auto middle = split.Solve(goal, front->cost + back->cost, FractionOfRank(++rank));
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
  Pieces pieces(split, nullptr);
  PathSearch forwards(split, pieces, false);
  forwards.Run(0.25);
  PathSearch backwards(split, pieces, true);
  backwards.Run(0.25);
  SolveMiddles(split, pieces, forwards, backwards);
}

void ConcatenateText(Split& split) {
  if (split.Role("append") == nullptr || !split.grammar().BuiltinCost("matches")) return;
  TextInverses text(split);
  Pieces pieces(split, &text);
  PathSearch forwards(split, pieces, false);
  forwards.Run(0.8);
  if (split.best()) return;
  PathSearch backwards(split, pieces, true);
  backwards.Run(0.3);
  const StepMeter::Allowance allowance(split.meter(), 0.15);
  SolveMiddles(split, pieces, forwards, backwards);
}

}  // namespace levin::search
