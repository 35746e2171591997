// A test picks out rows on which one term is right, and leaves the rest as a smaller goal. The
// terms and tests are the stored ones, or else those that are found for each format of input.
#include <algorithm>
#include <array>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "scheduler/judge/evidence.h"
#include "scheduler/search/rules/comparison.h"
#include "scheduler/search/rules/rules.h"
#include "scheduler/search/text/format_tests.h"

namespace levin::search {
namespace {

// A term, and the rows of a goal on which it is right.
struct Cover {
  int cost() const { return found ? found->cost : entry->cost; }
  Solution ToSolution(const Split& split) const { return found ? *found : split.Of(*entry); }

  // It is stored, or else was found.
  const Entry* entry;
  Rows rows;
  std::optional<Solution> found = std::nullopt;
};

// What was found for the formats of a goal's inputs. A test's rows are those where it is true.
struct Formats {
  std::vector<Cover> terms;
  std::vector<Cover> tests;
};

// The first of `covers` that is right on all of `rows`, or null.
const Cover* FirstCovering(const std::vector<Cover>& covers, Rows rows, StepMeter& meter) {
  const auto found =
      std::ranges::find_if(covers, [&](const Cover& cover) { return (rows & ~cover.rows) == 0; });
  meter.Charge(1 + ((found - covers.begin()) / 8));
  return found == covers.end() ? nullptr : &*found;
}

// The stored terms of the goal's type that are right on some of `wanted` and on all of `required`,
// cheapest first, leaving out those that a cheaper one outdoes.
std::vector<Cover> FindCovers(Split& split, Rows wanted, Rows required) {
  constexpr size_t kMostCovers = 1000;
  std::vector<Cover> covers;
  const StepMeter::Allowance allowance(split.meter(), 0.25);
  split.solver().Scan(
      split.goal().type, split.bound(), 1 + (split.row_count() / 2), [&](const Entry& entry) {
        const Rows right = split.RowsWhere(
            [&](size_t row) { return Equal(entry.values[row], split.output(row)); });
        if ((right & wanted) != 0 && (required & ~right) == 0 &&
            FirstCovering(covers, right, split.meter()) == nullptr)
          covers.push_back({&entry, right});
        return covers.size() < kMostCovers;
      });
  return covers;
}

// The test on a stored number that is true on just those of the goal's rows.
std::optional<Solution> ThresholdFor(Split& split, const Entry& key, Rows rows) {
  Interval yes;
  Interval no;
  const bool may_separate = split.EveryRow([&](size_t row) {
    if (!key.values[row].is_small()) return false;
    (((rows >> row) & 1) != 0 ? yes : no).Add(key.values[row].AsInt());
    return yes.high < no.low || no.high < yes.low || yes.low == yes.high;
  });
  if (!may_separate || yes.empty() || no.empty()) return std::nullopt;
  const bool stands_alone =
      rows == split.RowsWhere([&](size_t row) { return key.values[row].AsInt() == yes.low; });
  const bool is_inside = no.low < yes.low && yes.high < no.high;
  return stands_alone && is_inside ? Equate(split, split.solver(), key, yes.low)
                                   : Separate(split, split.solver(), key, yes, no);
}

class CaseSearch {
 public:
  explicit CaseSearch(Split& split, const Formats* formats = nullptr)
      : split_(split),
        choose_(*split.Role("if")),
        formats_(formats),
        covers_(formats != nullptr ? formats->terms : FindCovers(split, split.goal().rows, 0)) {
    // An output that copies an input has few bits, and yet is seldom right by chance.
    constexpr double kRowBits = 3;
    const Type type = split.universe().type(split.goal().type);
    for (const size_t row : split.rows()) {
      const std::span inputs(split.table().frame(row), split.table().variable_count());
      row_bits_[row] = kRowBits + OutputBits(split.output(row), type, inputs);
      split.meter().Charge(10);
    }
  }

  void Run() {
    constexpr size_t kMostBranches = 7;
    if (formats_ == nullptr) {
      TryStoredTests();
    } else {
      for (const Cover& test : formats_->tests) TryTest(test);
    }
    std::ranges::stable_sort(branches_, std::greater(), &Branch::worth);
    absl::flat_hash_set<const void*> sources;
    for (const Branch& branch : branches_) {
      if (!sources.insert(branch.source).second) continue;
      const int spent = choose_.cost + branch.test.cost + branch.term.cost;
      Offer(branch,
            SolveRest(split_.Within(~branch.rows), spent, FractionOfRank(sources.size() - 1)));
      if (sources.size() == kMostBranches) break;
    }
  }

 private:
  // A branch may cost this much more than the outputs that it explains, as the one for the empty
  // list does. Past that it would be a line in a table of the examples.
  static constexpr double kGraceBits = 11;
  static constexpr int kPlainTestCost = 10;

  struct Branch {
    // Stands for the term that the test is, or looks at.
    const void* source;
    Solution test;
    // The term is right on `rows`, where the test gives `when`.
    bool when;
    Rows rows;
    Solution term;
    double worth;
  };

  std::optional<Solution> SolveRest(const Goal& rest, int spent, double fraction) {
    if (formats_ == nullptr) return split_.Solve(rest, spent, fraction, true);
    if (spent >= split_.bound() || split_.meter().exhausted()) return std::nullopt;
    const StepMeter::Allowance allowance(split_.meter(), 1.6 * fraction);
    Split part(split_.solver(), split_.rule(), rest, split_.bound() - spent);
    CaseSearch(part, formats_).Run();
    return part.best();
  }

  void TryStoredTests() {
    constexpr int kDearestKey = 12;
    if (split_.row_count() >= 5 && split_.grammar().open_literals()) {
      for (const Type number : {Type::Decimal(), Type::Int()})
        TryEach(number, kDearestKey + 1, 0.15, [&](const Entry& key) { TryKey(key); });
    }
    TryEach(Type::Bool(), split_.bound(), 0.35, [&](const Entry& test) {
      TryTest({&test, split_.RowsWhere([&](size_t row) { return test.values[row].AsBool(); })});
    });
  }

  void TryEach(Type type, int bound, double fraction,
               absl::FunctionRef<void(const Entry&)> attempt) {
    const StepMeter::Allowance allowance(split_.meter(), fraction);
    split_.solver().Scan(split_.universe().Find(type), bound, 2 + (split_.row_count() / 2),
                         [&](const Entry& entry) {
                           if (split_.NeverFails(entry)) attempt(entry);
                           return true;
                         });
  }

  void TryTest(const Cover& test) {
    const void* source = test.found ? static_cast<const void*>(&test) : test.entry;
    const Rows yes = split_.goal().rows & test.rows;
    const Rows no = split_.goal().rows & ~yes;
    if (yes == 0 || no == 0 || !partitions_.insert(std::min(yes, no)).second) return;
    for (const bool when : {true, false}) {
      if (const auto term = TermFor(when ? yes : no))
        Add({source, test.ToSolution(split_), when, when ? yes : no, *term, 0});
    }
  }

  // With the rows in the order of a stored number, a term may be right from one end up to some row.
  void TryKey(const Entry& key) {
    for (const size_t cut : split_.rows()) {
      for (const bool below : {true, false}) {
        const Rows rows = split_.RowsWhere([&](size_t row) {
          return (key.values[row].AsInt() <= key.values[cut].AsInt()) == below;
        });
        split_.meter().Charge(split_.row_count() / 2);
        // Fewer rows on either side would be a line in a table of the examples.
        if (std::min(std::popcount(rows), std::popcount(split_.goal().rows & ~rows)) < 2) continue;
        const auto term = TermFor(rows);
        if (const auto test = term ? ThresholdFor(split_, key, rows) : std::nullopt)
          Add({&key, *test, true, rows, *term, 0});
      }
    }
  }

  std::optional<Solution> TermFor(Rows rows) {
    const Cover* cover = FirstCovering(covers_, rows, split_.meter());
    const int bound = cover != nullptr ? cover->cost() : split_.bound();
    const auto literal = LiteralFor(split_.Within(rows), bound, split_.grammar(), split_.meter());
    return literal || cover == nullptr ? literal : cover->ToSolution(split_);
  }

  // The bits of output that `term` explains on `rows`, less the cost of a branch for it.
  double Worth(Rows rows, const Solution& test, const Solution& term) const {
    // Each format needs a term in any case.
    double worth = formats_ != nullptr ? -test.cost : -choose_.cost - test.cost - term.cost;
    for (const size_t row : split_.rows()) worth += ((rows >> row) & 1) != 0 ? row_bits_[row] : 0;
    return worth;
  }

  void Add(Branch branch) {
    split_.meter().Charge(20);
    branch.worth = Worth(branch.rows, branch.test, branch.term);
    const Rows rest = split_.goal().rows & ~branch.rows;
    if (const auto other = TermFor(rest)) {
      if (formats_ != nullptr ||
          std::min(branch.worth, Worth(rest, branch.test, *other)) > -2 * kGraceBits)
        Offer(branch, other);
      return;
    }
    if (formats_ == nullptr && branch.worth <= -kGraceBits) return;
    // One example may have an output of its own, if as plain a test as (= x 0) picks it out.
    if (std::has_single_bit(rest) && branch.test.cost <= kPlainTestCost) {
      Offer(branch,
            Literal(split_.output(std::countr_zero(rest)), split_.goal().type, split_.grammar()));
    }
    branches_.push_back(std::move(branch));
  }

  void Offer(const Branch& branch, const std::optional<Solution>& other) {
    split_.Offer(branch.when ? split_.Call(&choose_, {branch.test, branch.term, other})
                             : split_.Call(&choose_, {branch.test, other, branch.term}));
  }

  Split& split_;
  const Production& choose_;
  // Null for the stored terms and tests.
  const Formats* formats_;
  std::vector<Cover> covers_;
  // What each output costs to write down.
  std::array<double, kMaxRows> row_bits_{};
  absl::flat_hash_set<Rows> partitions_;
  std::vector<Branch> branches_;
};

// Gathers rows into groups that one term serves.
class Grouping {
 public:
  explicit Grouping(Split& split) : split_(split) {}

  // The groups' terms, cheapest first. None if some row is left out.
  std::vector<Cover> Run(std::span<const Rows> clusters) {
    for (const Rows cluster : clusters) {
      // Rows that look alike may still need different terms.
      if (!Place(cluster) && !AllRows(cluster, [&](size_t row) { return Place(Rows{1} << row); }))
        return {};
    }
    std::vector<Cover> terms;
    terms.reserve(groups_.size());
    for (const Group& group : groups_) terms.push_back({nullptr, group.right, group.term});
    std::ranges::stable_sort(terms, {}, &Cover::cost);
    return terms;
  }

 private:
  static constexpr size_t kMostGroups = 5;

  struct Group {
    Solution term;
    // Those that it was found for, and all on which it is right.
    Rows rows;
    Rows right;
  };

  // A term for those rows that costs less than `bound`.
  std::optional<Group> Serve(Rows rows, int bound) {
    std::optional<Solution> term =
        split_.Solve(split_.Within(rows), std::max(split_.bound() - bound, 0), 0.2);
    const auto literal = std::has_single_bit(rows) ? Literal(split_.output(std::countr_zero(rows)),
                                                             split_.goal().type, split_.grammar())
                                                   : std::nullopt;
    if (literal && (!term || literal->cost < term->cost)) term = literal;
    if (!term) return std::nullopt;
    const OpenTerm code(term->term, split_.table().variable_count());
    return Group{*term, rows, split_.RowsWhere([&](size_t row) {
                   return code.Gives(split_.output(row), split_.table().frame(row), split_.meter());
                 })};
  }

  // Puts the rows in a group that can take them in, or else in one of their own.
  bool Place(Rows rows) {
    // About what a test and its `if` cost.
    constexpr int kBranchCost = 14;
    for (Group& group : groups_) {
      if ((rows & ~group.right) != 0) continue;
      group.rows |= rows;
      return true;
    }
    const std::optional<Group> alone = Serve(rows, split_.bound());
    if (!alone) return false;
    for (Group& group : groups_) {
      const std::optional<Group> both =
          (group.rows & ~alone->right) == 0
              ? alone
              : Serve(group.rows | rows, group.term.cost + alone->term.cost + kBranchCost);
      if (!both) continue;
      group = {both->term, group.rows | rows, both->right};
      return true;
    }
    if (groups_.size() == kMostGroups) return false;
    groups_.push_back(*alone);
    return true;
  }

  Split& split_;
  std::vector<Group> groups_;
};

// `settling` is the value of the first argument that decides the whole: true for `or`.
void InvertConnective(Split& split, const Production* connective, bool settling) {
  if (connective == nullptr) return;
  const Rows wanted =
      split.RowsWhere([&](size_t row) { return split.output(row).AsBool() == settling; });
  const std::vector<Cover> covers = FindCovers(split, wanted, split.goal().rows & ~wanted);
  for (const Cover& first : covers) {
    const Cover* second = FirstCovering(covers, wanted & ~first.rows, split.meter());
    if (second != nullptr &&
        connective->cost + first.entry->cost + second->entry->cost < split.bound())
      split.Offer(split.Call(connective, {split.Of(*first.entry), split.Of(*second->entry)}));
  }
  const auto widest = std::ranges::max_element(covers, {}, [](const Cover& cover) {
    return (2 * std::popcount(cover.rows)) - cover.entry->cost;
  });
  if (widest == covers.end() || std::popcount(widest->rows & wanted) < 3) return;
  const auto second = split.Solve(split.Within(~(widest->rows & wanted)),
                                  connective->cost + widest->entry->cost, 0.3, true);
  split.Offer(split.Call(connective, {split.Of(*widest->entry), second}));
}

// Stored terms that are equal on just the rows `same` meet in a hash table, so no pair is tried.
void MatchOperands(Split& split, const Production& equal, Rows same) {
  constexpr size_t kMostAlike = 4;
  const Rows others = split.goal().rows & ~same;
  if (std::popcount(same) < 3 || others == 0) return;
  absl::flat_hash_map<uint64_t, absl::InlinedVector<const Entry*, kMostAlike>> by_values;
  const auto meet = [&](const Entry& right) {
    if (!split.NeverFails(right)) return true;
    auto& alike = by_values[HashRows(right.values, same)];
    for (const Entry* left : alike) {
      if (!AllRows(others, [&](size_t i) { return !Equal(left->values[i], right.values[i]); }))
        continue;
      const auto test = split.Call(&equal, {split.Of(*left), split.Of(right)});
      const bool is_negated = split.output(std::countr_zero(others)).AsBool();
      split.Offer(is_negated ? split.Call(split.Role("not"), {test}) : test);
    }
    if (alike.size() < kMostAlike) alike.push_back(&right);
    return right.cost < split.bound() && by_values.size() < size_t{1} << 16;
  };
  const StepMeter::Allowance allowance(split.meter(), 0.5);
  split.solver().Scan(equal.slots[0].type, split.bound(), 6 + (split.row_count() / 2), meet);
}

}  // namespace

void SplitIntoCases(Split& split) {
  if (split.row_count() >= 3) CaseSearch(split).Run();
}

void SplitByFormat(Split& split) {
  // Branches within branches are made here, all at once.
  if (split.row_count() < 2 || split.goal().rows != split.table().all_rows() ||
      !split.grammar().BuiltinCost("matches?"))
    return;
  Sheet sheet(split);
  Formats formats{Grouping(split).Run(ClusterByFormat(sheet)), {}};
  if (formats.terms.empty()) return;
  if (const Cover* only = FirstCovering(formats.terms, split.goal().rows, split.meter())) {
    split.Offer(only->found);
    return;
  }
  for (const auto& [test, rows] : ListFormatTests(sheet))
    formats.tests.push_back({nullptr, rows, sheet.ToSolution(*test)});
  CaseSearch(split, &formats).Run();
}

void FindFormatTest(Split& split) {
  if (!split.grammar().BuiltinCost("matches?")) return;
  Sheet sheet(split);
  const Rows yes = split.RowsWhere([&](size_t row) { return split.output(row).AsBool(); });
  for (const auto& [test, rows] : ListFormatTests(sheet)) {
    if (rows == yes) split.Offer(sheet.ToSolution(*test));
    if (rows == (split.goal().rows & ~yes))
      split.Offer(split.Call(split.Role("not"), {sheet.ToSolution(*test)}));
  }
}

void SplitByConnective(Split& split) {
  InvertConnective(split, split.Role("or"), true);
  InvertConnective(split, split.Role("and"), false);
}

void InvertEquality(Split& split) {
  const Rows yes = split.RowsWhere([&](size_t row) { return split.output(row).AsBool(); });
  for (const Production* equal : split.grammar().WithRole("=", split.goal().type)) {
    if (split.universe().type(equal->slots[0].type) == Type::Bool()) continue;
    MatchOperands(split, *equal, yes);
    MatchOperands(split, *equal, split.goal().rows & ~yes);
  }
}

void FitThreshold(Split& split) {
  const Rows yes = split.RowsWhere([&](size_t row) { return split.output(row).AsBool(); });
  ScanNumbers(split.solver(), split.bound(), 3, [&](const Entry& key) {
    split.Offer(ThresholdFor(split, key, yes));
    return key.cost < split.bound();
  });
}

}  // namespace levin::search
