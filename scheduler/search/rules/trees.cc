// Folds over a type that contains itself. There are two ways to the functions of one:
//
//   by deduction  the results for a node's subtrees are the output's, so each node is a case
//   by trial      each constructor's function is enumerated in turn, and run on the examples
#include <algorithm>
#include <array>
#include <utility>

#include "interpreter/hash.h"
#include "interpreter/parts.h"
#include "interpreter/random_data.h"
#include "interpreter/rewrite.h"
#include "scheduler/search/enumerator.h"
#include "scheduler/search/members.h"
#include "scheduler/search/rules/body.h"
#include "scheduler/search/rules/rules.h"
#include "scheduler/search/sequence.h"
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

void CollectSubtrees(Value value, Type type, Type wanted, std::vector<Value>& found) {
  if (type == wanted) found.push_back(value);
  if (type.is_named()) return;
  for (const auto [part, part_type] : Parts(value, type))
    CollectSubtrees(part, part_type, wanted, found);
}

// The nearest values of a named type within one of that type, from the left.
std::vector<Value> SubtreesOf(Value node, Type type) {
  std::vector<Value> subtrees;
  for (const auto [part, part_type] : Parts(node, type))
    CollectSubtrees(part, part_type, type, subtrees);
  return subtrees;
}

// A fold of one stored tree, whose functions are yet to be found. They see the variables of the
// goal, and then their fields with a result in place of each subtree. If the fold `sees_subtrees`,
// the fields as they were come in between, and it is written with `recurse`.
struct TreeFold {
  TreeFold(Split& owner, const Entry& stored, Type type, bool with_subtrees = false)
      : split(owner),
        source(stored),
        subject(type),
        result(owner.universe().type(owner.goal().type)),
        sees_subtrees(with_subtrees),
        function(with_subtrees ? Function::Case(type) : Function::Fold(type)),
        rows(owner.rows().begin(), owner.rows().end()) {
    for (size_t variant = 0; variant < subject.variant_count(); ++variant)
      bodies.push_back(Default(variant));
    std::ranges::stable_sort(rows, {}, [&](size_t row) { return Weight(tree(row)); });
    split.meter().Charge(kStepsToStartTable);
  }

  Value tree(size_t row) const { return source.values[row]; }
  size_t VariantOf(Value node) const { return Parts(node, subject).variant(); }

  std::vector<TypeId> Variables(size_t variant) const {
    std::vector<TypeId> types = split.table().context().variables;
    // The whole tree would give the answer away.
    if (source.production == nullptr) types[source.shape.count] = kNoType;
    for (const Type field : subject.fields(variant)) {
      if (sees_subtrees) types.push_back(field == subject ? split.goal().type : kNoType);
    }
    for (const Type field : Ground(function->type(), result).parameters()[1 + variant].parameters())
      types.push_back(split.universe().Find(field));
    return types;
  }

  // Their values at `node`, given the results for its subtrees.
  absl::InlinedVector<Value, 3> Frame(size_t row, Value node,
                                      std::span<const Value> results) const {
    absl::InlinedVector<Value, 3> frame(split.table().frame(row), split.table().frame(row + 1));
    if (source.production == nullptr) frame[source.shape.count] = Value::Empty();
    for (const auto [field, type] : Parts(node, subject)) {
      if (sees_subtrees) frame.push_back(field);
    }
    for (const auto [field, type] : Parts(node, subject))
      frame.push_back(WithResults(field, type, results));
    return frame;
  }

  // Takes a result from the front of `results` for each subtree in `value`.
  Value WithResults(Value value, Type type, std::span<const Value>& results) const {
    if (type == subject) return std::exchange(results, results.subspan(1)).front();
    if (type.is_named() || type.is_scalar()) return value;
    std::vector<Value> parts;
    for (const auto [part, part_type] : Parts(value, type))
      parts.push_back(WithResults(part, part_type, results));
    return split.Sequence(parts);
  }

  // Until it is found, a body rebuilds its node if it can, and is otherwise a constant.
  Solution Default(size_t variant) const {
    const size_t arity = subject.fields(variant).size();
    const int variables = static_cast<int>(arity) * split.grammar().variable_cost();
    if (result == subject) {
      const FunctionPtr constructor = Function::Constructor(subject, variant);
      return {Term::Call(constructor, Term::Parameters(arity)),
              ToCost(constructor->builtin().price) + variables};
    }
    for (const Production* production : split.grammar().productions(split.goal().type)) {
      if (production->spelling) return {*production->spelling, production->cost};
      if (production->arity == 0) return {Term::Call(production->function, {}), production->cost};
    }
    const Value first = split.output(rows.front());
    return {Term::Quote(first, result), ToCost(LiteralBits(first, result))};
  }

  int CostWithout(std::optional<size_t> variant) const {
    int cost = source.cost + ToCost(function->builtin().price);
    if (sees_subtrees) cost += split.grammar().BuiltinCost("recurse").value_or(kMaxCost);
    for (size_t i = 0; i < bodies.size(); ++i) cost += i == variant ? 0 : bodies[i].cost;
    return cost;
  }

  // A body as it is within (lambda (self t) (case t ...)).
  Term WithSelfCalls(const Term& body, std::span<const Type> fields) const {
    const auto arity = static_cast<uint32_t>(fields.size());
    std::vector<Term> terms = Term::Parameters(split.table().variable_count() + 2 + arity);
    terms.erase(terms.end() - arity - 2, terms.end() - arity);
    for (uint32_t i = 0; i < arity; ++i) {
      const Term field = Term::Variable(arity - 1 - i);
      terms.push_back(fields[i] == subject ? Term::Apply(Term::Variable(arity + 1), {field})
                                           : field);
    }
    return Substitute(body, terms);
  }

  // The whole call, perhaps with a hole for one body.
  Term Call(std::optional<size_t> open = std::nullopt) const {
    const Term whole = split.Of(source).term;
    std::vector<Term> arguments{sees_subtrees ? Term::Variable(0) : whole};
    for (size_t variant = 0; variant < bodies.size(); ++variant) {
      const std::span<const Type> fields = subject.fields(variant);
      Term body = variant == open ? Term::Hole() : bodies[variant].term;
      if (sees_subtrees) body = WithSelfCalls(body, fields);
      arguments.push_back(fields.empty() ? body : Term::Lambda(fields.size(), body));
    }
    const Term call = Term::Call(function, std::move(arguments));
    return sees_subtrees ? CallOf("recurse", {Term::Lambda(2, call), whole}) : call;
  }

  void Offer() const { split.Offer(Solution{Call(), CostWithout(std::nullopt)}); }

  Split& split;
  const Entry& source;
  Type subject;
  Type result;
  bool sees_subtrees;
  FunctionPtr function;
  // Smallest tree first.
  std::vector<size_t> rows;
  // By constructor.
  std::vector<Solution> bodies;
};

// Gets cases from an output that is the tree again, with anything in place of its tips.
class FoldDeduction {
 public:
  // A subtree that the output has unchanged gave itself, or else the recursion `passes_by` it.
  FoldDeduction(TreeFold fold, bool passes_by)
      : fold_(std::move(fold)),
        split_(fold_.split),
        passes_by_(passes_by),
        cases_(fold_.subject.variant_count()) {}

  void Run() {
    if (!split_.EveryRow(
            [&](size_t row) { return AddCases(row, fold_.tree(row), split_.output(row)); }))
      return;
    for (size_t variant = 0; variant < cases_.size(); ++variant) {
      if (cases_[variant].empty()) continue;
      const std::optional<Solution> body =
          SolveCases(split_, fold_.Variables(variant), split_.goal().type, cases_[variant],
                     fold_.CostWithout(variant), variant + 1 == cases_.size() ? 1 : 0.3);
      // One case fits a constant whatever the function is. Trial knows better.
      if (!body || (cases_[variant].size() == 1 && body->term.free_variables() == 0 &&
                    !fold_.subject.fields(variant).empty()))
        return;
      fold_.bodies[variant] = *body;
    }
    fold_.Offer();
  }

 private:
  bool AddCases(size_t row, Value node, Value output) {
    const std::vector<Value> subtrees = SubtreesOf(node, fold_.subject);
    std::vector<Value> results = SubtreesOf(output, fold_.result);
    const bool lines_up = results.size() == subtrees.size();
    if (!split_.meter().Charge(40) || (!lines_up && !subtrees.empty() && !fold_.sees_subtrees))
      return false;
    if (!lines_up) results = subtrees;
    for (size_t i = 0; i < subtrees.size(); ++i) {
      if (passes_by_ && Equal(results[i], subtrees[i])) {
        // In place of a result that must go unused stands a tree that has nothing to do with it.
        results[i] = split_.output(fold_.rows[Mix(Hash(node), i) % fold_.rows.size()]);
      } else if (lines_up && !AddCases(row, subtrees[i], results[i])) {
        return false;
      }
    }
    cases_[fold_.VariantOf(node)].push_back({row, fold_.Frame(row, node, results), output});
    return true;
  }

  TreeFold fold_;
  Split& split_;
  bool passes_by_;
  // By constructor.
  std::vector<std::vector<Case>> cases_;
};

class FoldTrial {
 public:
  explicit FoldTrial(TreeFold fold)
      : fold_(std::move(fold)), split_(fold_.split), nodes_(fold_.subject.variant_count()) {
    for (const size_t row : fold_.rows) Note(row, fold_.tree(row));
  }

  // `solved` has a bit for each constructor whose function is settled.
  bool Run(uint64_t solved = 0) {
    uint64_t open = 0;
    for (const size_t row : fold_.rows) open |= variants_[row] & ~solved;
    if (open == 0) {
      fold_.Offer();
      return true;
    }
    for (const size_t row : fold_.rows) {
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
    for (const Value subtree : SubtreesOf(node, fold_.subject)) Note(row, subtree);
  }

  // Bodies are told apart on the examples' nodes, with made-up results for their subtrees.
  Context Probes(size_t variant) {
    Random random(Mix(split_.table().context().seed, variant));
    Context context;
    context.variables = fold_.Variables(variant);
    context.innermost = fold_.subject.fields(variant).size();
    context.seed = Mix(split_.table().context().seed, variant);
    context.probing = true;
    for (; context.rows < split_.meter().probe_count(); ++context.rows) {
      const auto [row, node] = nodes_[variant][random.Below(nodes_[variant].size())];
      std::vector<Value> results = SubtreesOf(node, fold_.subject);
      for (Value& result : results) {
        result = random.Below(2) == 0
                     ? split_.output(fold_.rows[random.Below(fold_.rows.size())])
                     : made_up_.emplace_back(RandomDatum(fold_.result, random)).value();
      }
      std::ranges::copy(fold_.Frame(row, node, results), std::back_inserter(context.frames));
    }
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
    const std::span<const Type> fields = fold_.subject.fields(variant);
    int cost = 0;
    for (size_t i = 0; i < fields.size(); ++i) {
      const bool is_used =
          (body.uses & Entry::Bit(table.variable_count() - fields.size() + i)) != 0;
      if (!is_used && Holds(fields[i], [&](Type part) { return part == fold_.subject; }))
        cost += kIgnoredSubtreesCost;
    }
    return cost;
  }

  // Finds the best body for `variant` on the examples that have no constructors but `known`.
  bool Settle(size_t variant, uint64_t known, double fraction) {
    const StepMeter::Allowance allowance(split_.meter(), fraction);
    std::vector<size_t> rows;
    std::ranges::copy_if(fold_.rows, std::back_inserter(rows), [&](size_t row) {
      return (variants_[row] & ~known) == 0 && ((variants_[row] >> variant) & 1) != 0;
    });
    OpenTerm code(fold_.Call(variant), split_.table().variable_count());
    int bound = std::min(kMaxCost, split_.bound() - fold_.CostWithout(variant));
    bool found = false;
    Enumerate(variant, bound, [&](const Table& table, const Entry& body) {
      split_.meter().CountCandidate();
      code.Fill(body);
      const auto wrong = std::ranges::find_if_not(rows, [&](size_t row) {
        return code.Gives(split_.output(row), split_.table().frame(row), split_.meter());
      });
      // The example that ruled this one out is likely to do so for the next.
      if (wrong != rows.end())
        std::rotate(rows.begin(), wrong, wrong + 1);
      else if (const int cost = body.cost + IgnoredCost(variant, table, body);
               cost < bound || !found) {
        fold_.bodies[variant] = Solver(table, split_.meter()).ToSolution(body);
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
      fold_.bodies[variant] = guess;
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

// Whether it is a union whose subtrees are all fields of their own.
bool HasPlainSubtrees(Type subject) {
  for (size_t variant = 0; variant < subject.variant_count(); ++variant) {
    for (const Type field : subject.fields(variant)) {
      if (field != subject && Holds(field, [&](Type part) { return part == subject; }))
        return false;
    }
  }
  return subject.is_union();
}

}  // namespace

void DeduceTreeFold(Split& split) {
  ForEachTree(split, [&](const Entry& source, Type subject) {
    const Type result = split.universe().type(split.goal().type);
    const bool may_edit =
        result == subject && HasPlainSubtrees(subject) && split.table().context().task != nullptr;
    for (const auto& [sees_subtrees, passes_by] :
         {std::pair(false, false), {true, true}, {true, false}}) {
      const StepMeter::Allowance allowance(split.meter(), may_edit ? 0.6 : 1);
      if (may_edit || !sees_subtrees)
        FoldDeduction(TreeFold(split, source, subject, sees_subtrees), passes_by).Run();
    }
  });
}

void TryTreeFolds(Split& split) {
  const StepMeter::Allowance allowance(split.meter(), FractionInLambda(split));
  ForEachTree(split, [&](const Entry& source, Type subject) {
    FoldTrial(TreeFold(split, source, subject)).Run();
  });
}

}  // namespace levin::search
