// The inverse of `rewrite`: each output is its input, with something put in the place of certain
// runs of items, or beside them. Aligning the two says which runs were changed and which were not,
// and that gives a test for each item of a run.
#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "interpreter/rewrite.h"
#include "scheduler/search/rules/rules.h"
#include "scheduler/search/sequence.h"

namespace levin::search {
namespace {

constexpr size_t kWidestRun = 3;
constexpr size_t kLongestInsertion = 4;
constexpr size_t kLongestList = 64;
constexpr size_t kMostExamplesAligned = 64;

// Items are scalars, so they compare as numbers.
using Items = std::vector<int64_t>;
using ItemSet = std::set<int64_t>;

Items ItemsOf(Value list) {
  Items items;
  for (const Value item : list) items.push_back(item.AsInt());
  return items;
}

struct Pair {
  Items input;
  Items output;
};

// What is done to a run, and where one may be.
struct Edit {
  enum class Anchor : uint8_t { kAnywhere, kStart, kEnd };
  enum class Keep : uint8_t { kNothing, kRunFirst, kRunLast };

  Anchor anchor;
  size_t width;
  Keep keep;
  Items inserted;

  bool MayStartAt(size_t place, size_t size) const {
    if (place + width > size) return false;
    return anchor == Anchor::kAnywhere || place == (anchor == Anchor::kStart ? 0 : size - width);
  }
  size_t result_size() const { return inserted.size() + (keep == Keep::kNothing ? 0 : width); }
  // Whether the run at `place` of the input turns into the output from `at` on.
  bool Explains(const Pair& pair, size_t place, size_t at) const {
    if (!MayStartAt(place, pair.input.size()) || at + result_size() > pair.output.size())
      return false;
    const auto run = pair.input.begin() + place;
    const auto result = pair.output.begin() + at;
    return std::equal(inserted.begin(), inserted.end(),
                      result + (keep == Keep::kRunFirst ? width : 0)) &&
           (keep == Keep::kNothing ||
            std::equal(run, run + width, result + (keep == Keep::kRunLast ? inserted.size() : 0)));
  }
};

// The first item of each run that is edited, or is passed over, however the pairs are aligned.
struct Runs {
  std::vector<const int64_t*> edited;
  std::vector<const int64_t*> passed;
};

bool CanPass(const Pair& pair, size_t place, size_t at) {
  return at < pair.output.size() && pair.input[place] == pair.output[at];
}

// By place in the input, the places in the output that the edit can have reached.
std::vector<std::vector<size_t>> Reachable(const Edit& edit, const Pair& pair) {
  std::vector<std::vector<size_t>> reached(pair.input.size() + 1);
  reached[0] = {0};
  const auto reach = [&](size_t place, size_t at) {
    if (std::ranges::count(reached[place], at) == 0) reached[place].push_back(at);
  };
  for (size_t place = 0; place < pair.input.size(); ++place) {
    for (const size_t at : reached[place]) {
      if (CanPass(pair, place, at)) reach(place + 1, at + 1);
      if (edit.Explains(pair, place, at)) reach(place + edit.width, at + edit.result_size());
    }
  }
  return reached;
}

// False if the edit cannot make the output.
bool Align(const Edit& edit, const Pair& pair, Runs& runs) {
  const size_t size = pair.input.size();
  // It is cut down to the places from which the end can be reached too.
  std::vector<std::vector<size_t>> reached = Reachable(edit, pair);
  if (std::ranges::count(reached[size], pair.output.size()) == 0) return false;
  reached[size] = {pair.output.size()};
  std::vector<bool> is_edited(size);
  std::vector<bool> is_passed(size);
  for (size_t place = size; place-- > 0;) {
    std::erase_if(reached[place], [&](size_t at) {
      const bool passes =
          CanPass(pair, place, at) && std::ranges::count(reached[place + 1], at + 1) != 0;
      const bool edits =
          edit.Explains(pair, place, at) &&
          std::ranges::count(reached[place + edit.width], at + edit.result_size()) != 0;
      is_passed[place] = is_passed[place] || passes;
      is_edited[place] = is_edited[place] || edits;
      return !passes && !edits;
    });
  }
  for (size_t place = 0, covered = 0; place < size; ++place) {
    if (place >= covered && is_edited[place] != is_passed[place] && edit.MayStartAt(place, size))
      (is_edited[place] ? runs.edited : runs.passed).push_back(&pair.input[place]);
    if (is_edited[place]) covered = place + edit.width;
  }
  return true;
}

// A test of one item, which is Variable(0) in its term. Without a term, every item passes.
struct ItemTest {
  std::optional<Term> term;
  // Those of the inputs' items that it holds for or, if it `is_negated`, does not.
  ItemSet items;
  bool is_negated = false;

  bool Holds(int64_t item) const { return !term || items.contains(item) != is_negated; }
  Term On(const Term& item) const {
    const Term test = Substitute(*term, {{item}});
    return is_negated ? CallOf("not", {test}) : test;
  }
};

class Rewriter {
 public:
  Rewriter(Split& split, const Task& task) : split_(split), type_(task.type.result()) {
    for (const Example& example : task.examples) {
      if (pairs_.size() == kMostExamplesAligned) break;
      if (example.inputs[0].value().size() > kLongestList) continue;
      pairs_.push_back({ItemsOf(example.inputs[0].value()), ItemsOf(example.output.value())});
      alphabet_.insert(pairs_.back().input.begin(), pairs_.back().input.end());
    }
    // A changed pair rules most edits out, and a short one does so soonest.
    std::ranges::stable_sort(pairs_, {}, [](const Pair& pair) {
      return std::pair(pair.input == pair.output, pair.output.size());
    });
  }

  void Run() {
    if (pairs_.empty() || pairs_[0].input == pairs_[0].output) return;
    for (size_t width = 1; width <= kWidestRun; ++width) {
      for (const Items& inserted : Insertions(width)) {
        for (const auto keep :
             {Edit::Keep::kNothing, Edit::Keep::kRunFirst, Edit::Keep::kRunLast}) {
          for (const auto anchor :
               {Edit::Anchor::kStart, Edit::Anchor::kEnd, Edit::Anchor::kAnywhere})
            Try({anchor, width, keep, inserted});
        }
      }
    }
  }

 private:
  // What the first edit of the first pair may have put in: it comes no later than the first change.
  std::set<Items> Insertions(size_t width) const {
    const auto& [input, output] = pairs_[0];
    const size_t same = std::ranges::mismatch(input, output).in1 - input.begin();
    std::set<Items> insertions;
    for (size_t at = same - std::min(same, width + 1); at <= same + width; ++at) {
      for (size_t size = 0; size <= kLongestInsertion && at + size <= output.size(); ++size)
        insertions.emplace(output.begin() + at, output.begin() + at + size);
    }
    return insertions;
  }

  void Try(const Edit& edit) {
    // Most edits are ruled out by the change in length.
    const auto growth = static_cast<int64_t>(edit.result_size() - edit.width);
    const auto suits_length = [&](const Pair& pair) {
      const auto change = static_cast<int64_t>(pair.output.size() - pair.input.size());
      return change == 0 || change == growth ||
             (edit.anchor == Edit::Anchor::kAnywhere && change * growth > 0 &&
              change % growth == 0);
    };
    if (!split_.meter().Charge(4) || !std::ranges::all_of(pairs_, suits_length)) return;
    Runs runs;
    for (const Pair& pair : pairs_) {
      if (!split_.meter().Charge(8 * pair.input.size()) || !Align(edit, pair, runs)) return;
    }
    std::vector<ItemSet> seen(edit.width);
    for (const int64_t* run : runs.edited) {
      for (size_t i = 0; i < edit.width; ++i) seen[i].insert(run[i]);
    }
    std::vector<std::vector<ItemTest>> choices;
    choices.reserve(edit.width);
    for (size_t i = 0; i < edit.width; ++i) choices.push_back(TestsAt(i, seen, runs));
    std::vector<const ItemTest*> chosen;
    Choose(edit, choices, chosen);
  }

  // The tests that hold for item `i` of every edited run.
  std::vector<ItemTest> TestsAt(size_t i, const std::vector<ItemSet>& seen, const Runs& runs) {
    std::vector<ItemTest> tests(1);
    for (const ItemTest& known : KnownTests()) {
      const auto holds = [&](int64_t item) { return known.Holds(item); };
      if (std::ranges::all_of(seen[i], holds)) tests.push_back(known);
    }
    // The items that alone can have kept a run from being edited.
    ItemSet barred;
    for (const int64_t* run : runs.passed) {
      size_t unseen = 0;
      for (size_t k = 0; k < seen.size(); ++k) unseen += seen[k].contains(run[k]) ? 0 : 1;
      if (unseen == 1 && !seen[i].contains(run[i])) barred.insert(run[i]);
    }
    if (!seen[i].empty()) tests.push_back({IsAmong(seen[i]), seen[i]});
    if (!barred.empty()) tests.push_back({IsAmong(barred), barred, true});
    split_.meter().Charge(100 + (4 * runs.passed.size()));
    return tests;
  }

  // The grammar's tests of an item, learned ones among them, each either way round.
  const std::vector<ItemTest>& KnownTests() {
    if (known_tests_) return *known_tests_;
    known_tests_.emplace();
    const Universe& universe = split_.universe();
    const Term item = Term::Variable(0);
    std::vector<Term> terms;
    for (const Production* test : split_.grammar().productions(universe.Find(Type::Bool()))) {
      if (test->arity == 1 && !test->slots[0].is_lambda() &&
          universe.type(test->slots[0].type) == type_.element()) {
        terms.push_back(Term::Call(test->function, {item}));
      }
    }
    for (const Term& term : terms) {
      const OpenTerm code(term, 1);
      ItemTest test{term, {}};
      for (const int64_t number : alphabet_) {
        const Value value = Value::Small(number);
        if (code.Gives(Value::Bool(true), &value, split_.meter())) test.items.insert(number);
      }
      if (test.items.empty() || test.items.size() == alphabet_.size()) continue;
      known_tests_->push_back(test);
      test.is_negated = true;
      known_tests_->push_back(std::move(test));
    }
    return *known_tests_;
  }

  void Choose(const Edit& edit, const std::vector<std::vector<ItemTest>>& choices,
              std::vector<const ItemTest*>& chosen) {
    if (chosen.size() == edit.width) {
      if (std::ranges::all_of(pairs_, [&](const Pair& pair) { return Fits(edit, chosen, pair); }))
        split_.OfferProgram(Term::Lambda(1, Spell(edit, chosen)));
      return;
    }
    for (const ItemTest& test : choices[chosen.size()]) {
      chosen.push_back(&test);
      Choose(edit, choices, chosen);
      chosen.pop_back();
    }
  }

  bool Fits(const Edit& edit, std::span<const ItemTest* const> tests, const Pair& pair) {
    size_t at = 0;
    for (size_t place = 0; place < pair.input.size();) {
      bool matches = edit.MayStartAt(place, pair.input.size());
      for (size_t i = 0; i < edit.width && matches; ++i)
        matches = tests[i]->Holds(pair.input[place + i]);
      if (matches ? !edit.Explains(pair, place, at)
                  : at == pair.output.size() || pair.output[at] != pair.input[place]) {
        return false;
      }
      place += matches ? edit.width : 1;
      at += matches ? edit.result_size() : 1;
    }
    return split_.meter().Charge(2 * pair.input.size()) && at == pair.output.size();
  }

  Term ListOf(const Items& items) const {
    std::vector<Value> values;
    std::ranges::transform(items, std::back_inserter(values), Value::Small);
    return Term::Quote(Value::Sequence(values.data(), values.size()), type_);
  }
  Term ItemOf(int64_t item) const { return Term::Quote(Value::Small(item), type_.element()); }
  Term IsAmong(const ItemSet& items) const {
    if (items.size() == 1) return CallOf("=", {Term::Variable(0), ItemOf(*items.begin())});
    return CallOf("member?", {Term::Variable(0), ListOf({items.begin(), items.end()})});
  }
  Term Before(const Items& items, const Term& rest) const {
    if (items.empty()) return rest;
    return items.size() == 1 ? CallOf("cons", {ItemOf(items[0]), rest})
                             : CallOf("append", {ListOf(items), rest});
  }
  Term After(const Term& rest, const Items& items) const {
    return items.empty() ? rest : CallOf("append", {rest, ListOf(items)});
  }

  // In each of these, Variable(0) is the list or, where runs are not anchored, the run.
  static Term ItemAt(const Edit& edit, size_t i) {
    const Term list = Term::Variable(0);
    const bool is_last = i + 1 == edit.width && edit.anchor != Edit::Anchor::kStart;
    if (edit.anchor == Edit::Anchor::kEnd || (is_last && i > 0))
      return CallOf("last", {Without("init", "drop-last", edit.width - 1 - i)});
    return i == 0 ? CallOf("car", {list})
                  : CallOf("nth", {Term::Int(static_cast<int64_t>(i)), list});
  }
  static Term Without(std::string_view one, std::string_view several, size_t count) {
    const Term list = Term::Variable(0);
    if (count <= 1) return count == 0 ? list : CallOf(one, {list});
    return CallOf(several, {Term::Int(static_cast<int64_t>(count)), list});
  }
  Term Edited(const Edit& edit) const {
    const Term list = Term::Variable(0);
    const Term width = Term::Int(static_cast<int64_t>(edit.width));
    if (edit.keep == Edit::Keep::kRunLast && edit.anchor != Edit::Anchor::kEnd)
      return Before(edit.inserted, list);
    if (edit.keep == Edit::Keep::kRunFirst && edit.anchor != Edit::Anchor::kStart)
      return After(list, edit.inserted);
    const bool keeps = edit.keep != Edit::Keep::kNothing;
    if (edit.anchor == Edit::Anchor::kStart) {
      const Term rest = Before(edit.inserted, Without("cdr", "drop", edit.width));
      return keeps ? CallOf("append", {CallOf("take", {width, list}), rest}) : rest;
    }
    if (edit.anchor == Edit::Anchor::kAnywhere) return ListOf(edit.inserted);
    const Term front = Without("init", "drop-last", edit.width);
    if (!keeps) return After(front, edit.inserted);
    return CallOf("append", {front, Before(edit.inserted, CallOf("take-last", {width, list}))});
  }

  Term Spell(const Edit& edit, std::span<const ItemTest* const> tests) const {
    std::optional<Term> all;
    for (size_t i = 0; i < edit.width; ++i) {
      if (!tests[i]->term) continue;
      const Term test = tests[i]->On(ItemAt(edit, i));
      all = all ? CallOf("and", {*all, test}) : test;
    }
    const Term list = Term::Variable(0);
    if (edit.anchor != Edit::Anchor::kAnywhere)
      return all ? CallOf("if", {*all, Edited(edit), list}) : Edited(edit);
    const Term always = Term::Quote(Value::Bool(true), Type::Bool());
    return CallOf("rewrite", {Term::Lambda(1, all.value_or(always)), Term::Lambda(1, Edited(edit)),
                              Term::Int(static_cast<int64_t>(edit.width)), list});
  }

  Split& split_;
  const Type type_;
  std::vector<Pair> pairs_;
  ItemSet alphabet_;
  std::optional<std::vector<ItemTest>> known_tests_;
};

}  // namespace

bool IsRewriting(const Task& task) {
  const Type list = task.type.result();
  const auto is_plain = [](const Example& example) {
    return std::ranges::all_of(example.inputs[0].value(), &Value::is_small) &&
           std::ranges::all_of(example.output.value(), &Value::is_small);
  };
  return task.type == Type::Function({list}, list) && list.is_list() &&
         list.element().is_scalar() && std::ranges::all_of(task.examples, is_plain);
}

void InvertRewrite(Split& split) { Rewriter(split, split.task()).Run(); }

}  // namespace levin::search
