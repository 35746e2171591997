// A branch for each format of input: rows are gathered into groups that one term serves, and tests
// on the look of the text tell the groups apart.
#include <algorithm>
#include <map>

#include "interpreter/hash.h"
#include "interpreter/pattern.h"
#include "interpreter/regex.h"
#include "scheduler/search/rules/rules.h"
#include "scheduler/search/text/tokens.h"

namespace levin::search {
namespace {

struct FormatTest {
  const Recipe* recipe;
  // Where it is true.
  Rows rows;
};

// What the tokens of one text suggest testing for.
void AddTestPatterns(std::u32string_view text, std::vector<std::u32string>& patterns) {
  const auto add = [&](const std::u32string& pattern) {
    if (std::ranges::count(patterns, pattern) == 0) patterns.push_back(pattern);
  };
  const std::vector<std::u32string_view> tokens = TokensOf(text);
  for (size_t i = 0; i < tokens.size(); ++i) {
    const bool is_number = IsDigitCharacter(tokens[i][0]);
    const std::u32string pattern = is_number ? UR"(\d)" : EscapeRegex(tokens[i]);
    add(is_number ? PatternLike(tokens[i], Likeness::kSameWidth) : pattern);
    if (i == 0) add(U"^" + pattern);
    if (i + 1 == tokens.size()) add(pattern + U"$");
    if (i == 0 || !IsMarkCharacter(tokens[i][0])) continue;
    add((IsMarkCharacter(tokens[i - 1][0]) ? EscapeRegex(tokens[i - 1]) : UR"(\w)") + pattern);
    add((pattern + U".*").append(pattern));
  }
  add(U"^" + PatternLike(text, Likeness::kSameClass) + U"$");
}

// The cheapest test for each way of parting the rows.
std::vector<FormatTest> ListFormatTests(Sheet& sheet) {
  Split& split = sheet.split();
  Recipes tests;
  for (const Recipe* input : sheet.Inputs(Type::Str())) {
    tests.push_back(sheet.Call("null?", {input}));
    std::vector<std::u32string> patterns = {UR"(\d)", UR"(\w)", UR"(\s)",  UR"(\W)", UR"(\D)",
                                            U"[a-z]", U"[A-Z]", U"^[a-z]", U"^[A-Z]"};
    for (const size_t row : split.rows()) {
      const std::u32string text = ToUtf32(sheet.At(input, row));
      if (!split.meter().Charge(text.size() * patterns.size() / 8)) break;
      tests.push_back(sheet.Call("=", {input, sheet.Text(text)}));
      AddTestPatterns(text, patterns);
    }
    for (const std::u32string& pattern : patterns)
      tests.push_back(sheet.Call("matches?", {sheet.Text(pattern), input}));
  }
  std::erase(tests, nullptr);
  std::ranges::stable_sort(tests, {}, &Recipe::cost);
  std::vector<FormatTest> kept;
  for (const Recipe* test : tests) {
    if (!split.meter().Charge(100) || !sheet.NeverFails(test)) continue;
    const Rows rows = split.RowsWhere([&](size_t row) { return sheet.At(test, row).AsBool(); });
    if (std::ranges::count(kept, rows, &FormatTest::rows) == 0) kept.push_back({test, rows});
  }
  return kept;
}

class FormatSearch {
 public:
  explicit FormatSearch(Split& split) : split_(split), choose_(*split.Role("if")), sheet_(split) {}

  void Run() {
    for (const Rows cluster : Clusters()) {
      if (Place(cluster)) continue;
      // Rows that look alike may still need different terms.
      if (!AllRows(cluster, [&](size_t row) { return Place(Rows{1} << row); })) return;
    }
    if (groups_.size() > 1) tests_ = ListFormatTests(sheet_);
    split_.Offer(Decide(split_.goal().rows));
  }

 private:
  static constexpr size_t kMostGroups = 5;

  struct Group {
    Solution term;
    // Those that it was found for, and all on which it is right.
    Rows rows;
    Rows right;
  };

  // The rows whose inputs share a pattern, the most first.
  std::vector<Rows> Clusters() {
    std::map<std::string, Rows> by_pattern;
    const Recipes inputs = sheet_.Inputs(Type::Str());
    for (const size_t row : split_.rows()) {
      std::string pattern;
      for (const Recipe* input : inputs) pattern += PatternOf(sheet_.At(input, row), Type::Str());
      by_pattern[pattern] |= Rows{1} << row;
    }
    std::vector<Rows> clusters;
    clusters.reserve(by_pattern.size());
    for (const auto& [pattern, rows] : by_pattern) clusters.push_back(rows);
    // The order of equals differs from one attempt to the next.
    std::ranges::sort(clusters, std::greater(), [&](Rows rows) {
      return std::pair(std::popcount(rows), Mix(split_.table().context().seed, rows));
    });
    return clusters;
  }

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

  // What it is worth to give `side`, of the `rows` that are left, to the group's branch.
  static int BitsSettled(Rows side, Rows rows, const Group& group) {
    constexpr int kRowBits = 2;
    constexpr int kWholeGroupBits = 20;
    const bool takes_group = (rows & group.rows & ~side) == 0 && (side & group.rows) != 0;
    return takes_group ? kWholeGroupBits : kRowBits * std::popcount(side);
  }

  // Peels off the branch that takes the most rows for its cost, and decides the rest in turn.
  std::optional<Solution> Decide(Rows rows) {
    const auto serves_all = [&](const Group& group) { return (rows & ~group.right) == 0; };
    if (const auto last = std::ranges::find_if(groups_, serves_all); last != groups_.end())
      return last->term;
    struct Choice {
      int worth = INT32_MIN;
      const FormatTest* test = nullptr;
      const Group* group = nullptr;
      bool when = true;
    } best;
    for (const FormatTest& test : tests_) {
      for (const Group& group : groups_) {
        for (const bool when : {true, false}) {
          const Rows side = rows & (when ? test.rows : ~test.rows);
          if (side == 0 || (side & ~group.right) != 0) continue;
          const int worth = BitsSettled(side, rows, group) - test.recipe->cost;
          if (worth > best.worth) best = {worth, &test, &group, when};
        }
      }
    }
    if (best.test == nullptr) return std::nullopt;
    const Solution test = sheet_.ToSolution(*best.test->recipe);
    const std::optional<Solution> rest =
        Decide(rows & (best.when ? ~best.test->rows : best.test->rows));
    return best.when ? split_.Call(&choose_, {test, best.group->term, rest})
                     : split_.Call(&choose_, {test, rest, best.group->term});
  }

  Split& split_;
  const Production& choose_;
  Sheet sheet_;
  std::vector<Group> groups_;
  std::vector<FormatTest> tests_;
};

}  // namespace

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

void SplitByFormat(Split& split) {
  // Branches within branches are made here, all at once.
  if (split.row_count() >= 2 && split.goal().rows == split.table().all_rows() &&
      split.grammar().BuiltinCost("matches?"))
    FormatSearch(split).Run();
}

}  // namespace levin::search
