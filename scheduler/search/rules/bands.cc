// (if (< key k) a b): with the rows in the order of a stored number, a term that is right from one
// end up to some row gives the constant, and leaves a smaller goal.
#include <algorithm>

#include "scheduler/search/rules/comparison.h"
#include "scheduler/search/rules/cover.h"

namespace levin::search {
namespace {

struct Band {
  Solution test;
  // It is right on `rows`, where the test is true.
  Solution term;
  Rows rows;
  // The bits of output that it explains, less its cost.
  double worth;
};

class BandSearch {
 public:
  BandSearch(Split& split, const Production& choose)
      : split_(split),
        choose_(choose),
        bits_(split),
        covers_(FindCovers(split, split.goal().rows, 0)) {}

  void Run() {
    constexpr int kDearestKey = 12;
    constexpr size_t kMostBands = 4;
    {
      const StepMeter::Allowance allowance(split_.meter(), 0.3);
      split_.solver().Scan(split_.universe().Find(Type::Int()), kDearestKey + 1,
                           8 * split_.row_count(), [&](const Entry& key) {
                             TryKey(key);
                             return true;
                           });
    }
    std::ranges::stable_sort(bands_, std::greater(), &Band::worth);
    for (size_t rank = 0; rank < std::min(bands_.size(), kMostBands); ++rank) {
      const Band& band = bands_[rank];
      Goal rest = split_.goal();
      rest.rows &= ~band.rows;
      const int spent = choose_.cost + band.test.cost + band.term.cost;
      if (const auto other = split_.Solve(rest, spent, ShareOfRank(rank), true))
        split_.Offer(Compose(choose_, split_.grammar(), {band.test, band.term, *other}));
    }
  }

 private:
  // Fewer rows on either side would be a line in a table of the examples.
  static constexpr int kLeastRows = 2;
  // An output that copies an input has few bits, and yet is seldom right by chance.
  static constexpr double kRowBits = 3;
  static constexpr double kLeastWorth = -10;

  void TryKey(const Entry& key) {
    std::vector<int64_t> cuts;
    const bool is_number = split_.EveryRow([&](size_t row) {
      if (key.values[row].is_small()) cuts.push_back(key.values[row].AsInt());
      return key.values[row].is_small();
    });
    if (!is_number || key.uses == 0) return;
    std::ranges::sort(cuts);
    cuts.erase(std::ranges::unique(cuts).begin(), cuts.end());
    for (const int sign : {1, -1}) {
      std::optional<Band> best;
      for (const int64_t cut : cuts) {
        const Rows rows = RowsWhere(
            split_, [&](size_t row) { return sign * key.values[row].AsInt() <= sign * cut; });
        std::optional<Band> band = BandOn(key, rows);
        if (band && (!best || band->worth > best->worth)) best = std::move(band);
      }
      if (best && best->worth > kLeastWorth &&
          std::ranges::count(bands_, best->rows, &Band::rows) == 0)
        bands_.push_back(std::move(*best));
    }
  }

  std::optional<Band> BandOn(const Entry& key, Rows rows) {
    const Rows others = split_.goal().rows & ~rows;
    if (std::min(std::popcount(rows), std::popcount(others)) < kLeastRows) return std::nullopt;
    const Cover* cover = FirstCovering(covers_, rows, split_.meter());
    split_.meter().Charge(split_.row_count());
    Goal part = split_.goal();
    part.rows = rows;
    std::optional<Solution> term =
        LiteralFor(part, split_.bound(), split_.grammar(), split_.meter());
    if (cover != nullptr && (!term || cover->entry->cost < term->cost))
      term = split_.solver().ToSolution(*cover->entry);
    if (!term) return std::nullopt;
    Interval inside;
    Interval outside;
    split_.EveryRow([&](size_t row) {
      (((rows >> row) & 1) != 0 ? inside : outside).Add(key.values[row].AsInt());
      return split_.meter().Charge(4);
    });
    const auto test = Separate(split_.solver().ToSolution(key), inside, outside, split_.grammar());
    if (!test) return std::nullopt;
    const double explained = bits_.On(rows) + (kRowBits * std::popcount(rows));
    return Band{*test, *term, rows, explained - choose_.cost - test->cost - term->cost};
  }

  Split& split_;
  const Production& choose_;
  RowBits bits_;
  std::vector<Cover> covers_;
  std::vector<Band> bands_;
};

void InvertBands(Split& split) {
  const Production* choose = split.Role("if");
  if (choose != nullptr && split.row_count() >= 5 && split.grammar().open_literals())
    BandSearch(split, *choose).Run();
}

}  // namespace

const Rule kBandsRule{.fits = AnyType, .apply = InvertBands, .share = 0.5};

}  // namespace levin::search
