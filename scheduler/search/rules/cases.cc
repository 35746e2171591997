// (if test a b): terms that are each right on some rows, and a test that tells those rows apart.
#include "absl/container/flat_hash_set.h"
#include "scheduler/search/rules/cover.h"

namespace levin::search {
namespace {

// A test with a term for one of its sides.
struct Branch {
  const Entry* test;
  bool when;
  const Entry* term;
  Rows rows;
  // The bits of output that it explains, less its cost.
  double worth;
};

class CaseSearch {
 public:
  CaseSearch(Split& split, const Production& choose)
      : split_(split),
        choose_(choose),
        covers_(FindCovers(split, split.goal().rows, 0)),
        bits_(split) {}

  void Run() {
    if (covers_.empty()) return;
    {
      const StepMeter::Allowance allowance(split_.meter(), 0.4);
      split_.solver().Scan(choose_.RoleSlot(0).type, split_.bound(), 2 + (split_.row_count() / 2),
                           [&](const Entry& test) {
                             TryTest(test);
                             return true;
                           });
    }
    constexpr size_t kMostBranches = 6;
    std::ranges::stable_sort(branches_, std::greater(), &Branch::worth);
    for (size_t rank = 0; rank < std::min(branches_.size(), kMostBranches); ++rank) {
      const Branch& branch = branches_[rank];
      Goal rest = split_.goal();
      rest.rows &= ~branch.rows;
      const int spent = choose_.cost + branch.test->cost + branch.term->cost;
      if (const auto other = split_.Solve(rest, spent, ShareOfRank(rank), true))
        Offer(branch, *other);
    }
  }

 private:
  // A branch may cost this much more than the outputs that it explains, as the one for the empty
  // list does. Past that it would be a line in a table of the examples.
  static constexpr double kGraceBits = 14;
  static constexpr int kPlainTestCost = 10;

  std::optional<Branch> BranchFor(const Entry& test, bool when, Rows rows) {
    const Cover* cover = FirstCovering(covers_, rows, split_.meter());
    if (cover == nullptr) return std::nullopt;
    const double worth = bits_.On(rows) - choose_.cost - test.cost - cover->entry->cost;
    return Branch{.test = &test, .when = when, .term = cover->entry, .rows = rows, .worth = worth};
  }

  void TryTest(const Entry& test) {
    if (!split_.EveryRow([&](size_t row) { return !test.values[row].failed(); })) return;
    const Rows yes = RowsWhere(split_, [&](size_t row) { return test.values[row].AsBool(); });
    const Rows no = split_.goal().rows & ~yes;
    if (yes == 0 || no == 0 || !partitions_.insert(std::min(yes, no)).second) return;
    const std::optional<Branch> when_true = BranchFor(test, true, yes);
    const std::optional<Branch> when_false = BranchFor(test, false, no);
    if (when_true && when_false) {
      const int cost = choose_.cost + test.cost + when_true->term->cost + when_false->term->cost;
      if (cost < split_.bound() &&
          std::min(when_true->worth, when_false->worth) > -2 * kGraceBits) {
        Offer(*when_true, split_.solver().ToSolution(*when_false->term));
      }
      return;
    }
    const std::optional<Branch>& known = when_true ? when_true : when_false;
    if (!known || known->worth <= -kGraceBits) return;
    branches_.push_back(*known);
    // One example may have an output of its own, if as plain a test as (= x 0) picks it out.
    const Rows rest = split_.goal().rows & ~known->rows;
    if (!std::has_single_bit(rest) || test.cost > kPlainTestCost) return;
    if (const auto literal =
            Literal(split_.output(std::countr_zero(rest)), split_.goal().type, split_.grammar()))
      Offer(*known, *literal);
  }

  void Offer(const Branch& branch, const Solution& other) {
    const Solution term = split_.solver().ToSolution(*branch.term);
    split_.Offer(Compose(choose_, split_.grammar(),
                         {split_.solver().ToSolution(*branch.test), branch.when ? term : other,
                          branch.when ? other : term}));
  }

  Split& split_;
  const Production& choose_;
  std::vector<Cover> covers_;
  RowBits bits_;
  absl::flat_hash_set<Rows> partitions_;
  std::vector<Branch> branches_;
};

void InvertIf(Split& split) {
  const Production* choose = split.Role("if");
  if (choose != nullptr && split.row_count() >= 3) CaseSearch(split, *choose).Run();
}

}  // namespace

const Rule kCasesRule{.fits = AnyType, .apply = InvertIf, .share = 1};

}  // namespace levin::search
