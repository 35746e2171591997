// Folds over a type that contains itself. There are two ways to the functions of one:
//
//   by deduction  the results for a node's subtrees are known, so each node is a case
//   by trial      each constructor's function is enumerated in turn, and run on the examples
#include <algorithm>
#include <array>
#include <set>

#include "interpreter/hash.h"
#include "interpreter/parts.h"
#include "interpreter/random_data.h"
#include "scheduler/search/enumerator.h"
#include "scheduler/search/members.h"
#include "scheduler/search/rules/body.h"
#include "scheduler/search/rules/rules.h"
#include "scheduler/search/rules/tree_fold.h"
#include "scheduler/search/tuning.h"

namespace levin::search {
namespace {

// A body that ignores the results for a field's subtrees fits by chance more often than it is
// right.
constexpr int kIgnoredSubtreesCost = 6;

// Calls `use` on the trees that the variables are, or hold in a field.
void ForEachTree(Split& split, absl::FunctionRef<void(const Entry& source, Type subject)> use) {
  const int bound = split.grammar().variable_cost() + 6;
  for (TypeId id = 0; id < split.universe().size(); ++id) {
    const Type subject = split.universe().type(id);
    if (!CanBeFolded(subject)) continue;
    split.solver().Scan(id, std::min(bound, split.bound()), 2, [&](const Entry& entry) {
      if (IsGiven(entry) && split.NeverFails(entry)) {
        const StepMeter::Allowance allowance(split.meter(), 0.8);
        use(entry, subject);
      }
      return true;
    });
  }
}

class FoldDeduction {
 public:
  explicit FoldDeduction(TreeFold fold)
      : fold_(std::move(fold)), split_(fold_.split()), cases_(fold_.subject().variant_count()) {}

  // Each example is added in turn, and the functions are solved afresh whenever they get it wrong.
  void Run() {
    const bool lines_up = fold_.result().is_named() && split_.EveryRow([&](size_t row) {
      return LinesUp(fold_.tree(row), split_.output(row));
    });
    for (const size_t row : fold_.rows()) {
      const CompiledTerm code(fold_.AsFunction());
      if (!AddCases(code, row, fold_.tree(row), split_.output(row), lines_up)) return;
      if (!lines_up && !fold_.IsRight(code, row) && !Solve(fold_.VariantOf(fold_.tree(row)), 0.5))
        return;
    }
    for (size_t variant = 0; lines_up && variant < cases_.size(); ++variant) {
      if (!cases_[variant].outputs.empty() &&
          !Solve(variant, variant + 1 == cases_.size() ? 1 : 0.3))
        return;
    }
    // One case fits a constant whatever the function is. Trial knows better.
    const auto is_chance = [](const Cases& cases) {
      return cases.is_constant && cases.outputs.size() == 1;
    };
    if (std::ranges::none_of(cases_, is_chance)) fold_.Offer();
  }

 private:
  struct Cases {
    std::vector<std::vector<Value>> frames;
    std::vector<Value> outputs;
    std::set<uint64_t> seen;
    // Whether the function that was found ignores its fields.
    bool is_constant = false;
  };

  // Whether the output is the tree again, with anything in place of its tips.
  bool LinesUp(Value node, Value output) {
    const std::vector<Value> subtrees = SubtreesOf(node, fold_.subject());
    return split_.meter().Charge(8) &&
           (subtrees.empty() ||
            std::ranges::equal(subtrees, SubtreesOf(output, fold_.result()),
                               [&](Value a, Value b) { return LinesUp(a, b); }));
  }

  // Unless the output lines up, the functions so far are taken to be right on the subtrees.
  bool AddCases(const CompiledTerm& code, size_t row, Value node, Value output, bool lines_up) {
    const std::vector<Value> subtrees = SubtreesOf(node, fold_.subject());
    std::vector<Value> results = lines_up ? SubtreesOf(output, fold_.result()) : subtrees;
    for (size_t i = 0; i < subtrees.size(); ++i) {
      Value* mark = split_.meter().machine().Mark();
      if (!lines_up) results[i] = split_.Keep(fold_.Run(code, row, subtrees[i]));
      split_.meter().machine().Release(mark);
      if (results[i].failed() || !AddCases(code, row, subtrees[i], results[i], lines_up))
        return false;
    }
    Cases& cases = cases_[fold_.VariantOf(node)];
    std::vector<Value> frame = fold_.Frame(row, node, results);
    const Context context = fold_.ContextOf(fold_.VariantOf(node), {});
    uint64_t key = Hash(output);
    for (size_t i = 0; i < frame.size(); ++i)
      key = Mix(key, context.variables[i] == kNoType ? 0 : Hash(frame[i]));
    if (cases.outputs.size() < kMaxRows && cases.seen.insert(key).second) {
      cases.frames.push_back(std::move(frame));
      cases.outputs.push_back(output);
    }
    return split_.meter().Charge(40);
  }

  bool Solve(size_t variant, double fraction) {
    const StepMeter::Allowance allowance(split_.meter(), fraction);
    Cases& cases = cases_[variant];
    const std::optional<Solution> body =
        SolveInTable(split_, fold_.ContextOf(variant, cases.frames), split_.goal().type,
                     cases.outputs, fold_.BoundFor(variant));
    if (!body) return false;
    fold_.Set(variant, *body);
    cases.is_constant =
        body->term.free_variables() == 0 && !fold_.subject().fields(variant).empty();
    return true;
  }

  TreeFold fold_;
  Split& split_;
  std::vector<Cases> cases_;
};

class FoldTrial {
 public:
  explicit FoldTrial(TreeFold fold)
      : fold_(std::move(fold)), split_(fold_.split()), nodes_(fold_.subject().variant_count()) {
    for (const size_t row : fold_.rows()) Note(row, fold_.tree(row));
  }

  // `solved` has a bit for each constructor whose function is settled.
  bool Run(uint64_t solved = 0) {
    uint64_t open = 0;
    for (const size_t row : fold_.rows()) open |= variants_[row] & ~solved;
    if (open == 0) {
      fold_.Offer();
      return true;
    }
    for (const size_t row : fold_.rows()) {
      const uint64_t unsolved = variants_[row] & ~solved;
      if (std::has_single_bit(unsolved)) {
        return Settle(std::countr_zero(unsolved), solved | unsolved, open == unsolved ? 1 : 0.5) &&
               Run(solved | unsolved);
      }
    }
    return Guess(std::countr_zero(open), solved);
  }

 private:
  struct Node {
    size_t row;
    Value value;
  };

  void Note(size_t row, Value node) {
    const size_t variant = fold_.VariantOf(node);
    variants_[row] |= uint64_t{1} << variant;
    nodes_[variant].push_back({row, node});
    split_.meter().Charge(8);
    for (const Value subtree : SubtreesOf(node, fold_.subject())) Note(row, subtree);
  }

  // Bodies are told apart on the examples' nodes, with made-up results for their subtrees.
  Context Probes(size_t variant) {
    Random random(Mix(split_.table().context().seed, variant));
    std::vector<std::vector<Value>> frames;
    while (frames.size() < split_.meter().probe_count()) {
      const auto [row, node] = nodes_[variant][random.Below(nodes_[variant].size())];
      std::vector<Value> results = SubtreesOf(node, fold_.subject());
      for (Value& result : results) {
        result = random.Below(2) == 0
                     ? split_.output(fold_.rows()[random.Below(fold_.rows().size())])
                     : made_up_.emplace_back(RandomDatum(fold_.result(), random)).value();
      }
      frames.push_back(fold_.Frame(row, node, results));
    }
    Context context = fold_.ContextOf(variant, frames);
    context.probing = true;
    return context;
  }

  // Visits the bodies for `variant` that cost less than `bound`, which may fall, cheapest first.
  void Enumerate(size_t variant, const int& bound,
                 absl::FunctionRef<bool(const Table&, const Entry&)> visit) {
    StepMeter& meter = split_.meter();
    if (!meter.Charge(kStepsToStartTable)) return;
    Table table(split_.grammar(), Probes(variant));
    const uint64_t end_of_building = meter.steps() + (meter.remaining() / 4);
    Enumerator enumerator(meter);
    for (int cost = 1; cost < bound; ++cost) {
      if (meter.steps() < end_of_building) {
        const StepMeter::Allowance allowance(meter,
                                             static_cast<double>(end_of_building - meter.steps()) /
                                                 static_cast<double>(meter.remaining() + 1));
        table.BuildAll(cost, meter);
      }
      if (!enumerator.ForEach(table, split_.goal().type, cost, false,
                              [&](const Entry& body) { return visit(table, body); }))
        break;
    }
    meter.Free(table.bytes());
  }

  int IgnoredCost(size_t variant, const Table& table, const Entry& body) const {
    const std::span<const Type> fields = fold_.subject().fields(variant);
    int cost = 0;
    for (size_t i = 0; i < fields.size(); ++i) {
      const bool is_used =
          (body.uses & Entry::Bit(table.variable_count() - fields.size() + i)) != 0;
      if (!is_used && Holds(fields[i], [&](Type part) { return part == fold_.subject(); }))
        cost += kIgnoredSubtreesCost;
    }
    return cost;
  }

  // Finds the best body for `variant` on the examples that have no constructors but `known`.
  bool Settle(size_t variant, uint64_t known, double fraction) {
    const StepMeter::Allowance allowance(split_.meter(), fraction);
    std::vector<size_t> rows;
    std::ranges::copy_if(fold_.rows(), std::back_inserter(rows), [&](size_t row) {
      return (variants_[row] & ~known) == 0 && ((variants_[row] >> variant) & 1) != 0;
    });
    CompiledTerm code(fold_.AsFunction(variant));
    int bound = fold_.BoundFor(variant);
    bool found = false;
    Enumerate(variant, bound, [&](const Table& table, const Entry& body) {
      split_.meter().CountCandidate();
      code.Fill(0, &body);
      const auto wrong =
          std::ranges::find_if_not(rows, [&](size_t row) { return fold_.IsRight(code, row); });
      // The example that ruled this one out is likely to do so for the next.
      if (wrong != rows.end())
        std::rotate(rows.begin(), wrong, wrong + 1);
      else if (const int cost = body.cost + IgnoredCost(variant, table, body);
               cost < bound || !found) {
        fold_.Set(variant, Solver(table, split_.meter()).ToSolution(body));
        bound = cost;
        found = true;
      }
      return !split_.meter().exhausted() && (!found || body.cost < bound);
    });
    return found;
  }

  // No example has just one constructor that is open, so the plainest bodies of one are tried.
  bool Guess(size_t variant, uint64_t solved) {
    constexpr size_t kGuesses = 3;
    std::vector<Solution> guesses;
    Enumerate(variant, kDearestIdleBody, [&](const Table& table, const Entry& body) {
      guesses.push_back(Solver(table, split_.meter()).ToSolution(body));
      return guesses.size() < kGuesses;
    });
    return std::ranges::any_of(guesses, [&](const Solution& guess) {
      const StepMeter::Allowance allowance(split_.meter(), 0.5);
      fold_.Set(variant, guess);
      return Run(solved | (uint64_t{1} << variant));
    });
  }

  TreeFold fold_;
  Split& split_;
  std::vector<std::vector<Node>> nodes_;
  // The constructors in each row's tree, a bit each.
  std::array<uint64_t, kMaxRows> variants_{};
  std::vector<Datum> made_up_;
};

}  // namespace

void DeduceTreeFold(Split& split) {
  ForEachTree(split, [&](const Entry& source, Type subject) {
    FoldDeduction(TreeFold(split, source, subject)).Run();
  });
}

void TryTreeFolds(Split& split) {
  ForEachTree(split, [&](const Entry& source, Type subject) {
    FoldTrial(TreeFold(split, source, subject)).Run();
  });
}

}  // namespace levin::search
