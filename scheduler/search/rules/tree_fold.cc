#include "scheduler/search/rules/tree_fold.h"

#include <algorithm>
#include <utility>

#include "interpreter/hash.h"
#include "interpreter/parts.h"
#include "interpreter/rewrite.h"
#include "scheduler/search/rules/body.h"

namespace levin::search {
namespace {

void CollectSubtrees(Value value, Type type, Type wanted, std::vector<Value>& found) {
  if (type == wanted) found.push_back(value);
  if (type.is_named()) return;
  for (const auto [part, part_type] : Parts(value, type))
    CollectSubtrees(part, part_type, wanted, found);
}

}  // namespace

std::vector<Value> SubtreesOf(Value node, Type type) {
  std::vector<Value> subtrees;
  for (const auto [part, part_type] : Parts(node, type))
    CollectSubtrees(part, part_type, type, subtrees);
  return subtrees;
}

TreeFold::TreeFold(Split& split, const Entry& source, Type subject)
    : split_(split),
      source_(source),
      subject_(subject),
      result_(split.universe().type(split.goal().type)),
      function_(Function::Fold(subject)),
      rows_(split.rows().begin(), split.rows().end()) {
  for (size_t variant = 0; variant < subject.variant_count(); ++variant)
    bodies_.push_back(Default(variant));
  std::ranges::stable_sort(rows_, {}, [&](size_t row) { return Weight(tree(row)); });
  split.meter().Charge(kStepsToStartTable);
}

size_t TreeFold::VariantOf(Value node) const { return Parts(node, subject_).variant(); }

std::span<const Type> TreeFold::FieldTypes(size_t variant) const {
  return Ground(function_->type(), result_).parameters()[1 + variant].parameters();
}

std::vector<Value> TreeFold::Frame(size_t row, Value node, std::span<const Value> results) {
  std::vector<Value> frame(split_.table().frame(row), split_.table().frame(row + 1));
  frame.push_back(node);
  for (const auto [field, type] : Parts(node, subject_))
    frame.push_back(WithResults(field, type, results));
  return frame;
}

Context TreeFold::ContextOf(size_t variant, std::span<const std::vector<Value>> frames) const {
  Context context;
  context.variables = split_.table().context().variables;
  // The whole tree would give the answer away.
  if (source_.production == nullptr) context.variables[source_.shape.count] = kNoType;
  context.variables.push_back(kNoType);
  for (const Type field : FieldTypes(variant))
    context.variables.push_back(split_.universe().Find(field));
  context.innermost = FieldTypes(variant).size();
  context.rows = frames.size();
  context.seed = Mix(split_.table().context().seed, variant);
  for (const std::vector<Value>& frame : frames)
    std::ranges::copy(frame, std::back_inserter(context.frames));
  return context;
}

int TreeFold::BoundFor(size_t variant) const {
  return std::min(kMaxCost, split_.bound() - Cost() + bodies_[variant].cost);
}

Term TreeFold::AsFunction(std::optional<size_t> open) const {
  std::vector<Term> arguments{Term::Variable(0)};
  for (size_t variant = 0; variant < bodies_.size(); ++variant) {
    const Term body = variant == open ? Term::Hole() : bodies_[variant].term;
    const size_t arity = subject_.fields(variant).size();
    arguments.push_back(arity == 0 ? body : Term::Lambda(arity, body));
  }
  return Term::Lambda(split_.table().variable_count() + 1,
                      Term::Call(function_, std::move(arguments)));
}

Value TreeFold::Run(const CompiledTerm& code, size_t row, Value node) {
  absl::InlinedVector<Value, kMaxArity> frame(split_.table().frame(row),
                                              split_.table().frame(row + 1));
  frame.push_back(node);
  StepMeter& meter = split_.meter();
  return meter.Evaluate(16 * meter.FuelFor(kMaxCost / 4),
                        [&] { return code.Call(meter.machine(), frame.data()); });
}

bool TreeFold::IsRight(const CompiledTerm& code, size_t row) {
  Value* mark = split_.meter().machine().Mark();
  const bool right = Equal(Run(code, row, tree(row)), split_.output(row));
  split_.meter().machine().Release(mark);
  return right;
}

void TreeFold::Offer() {
  split_.Offer(Solution{Substitute(AsFunction().body(), {{split_.Of(source_).term}}), Cost()});
}

int TreeFold::Cost() const {
  int cost = source_.cost + ToCost(function_->builtin().price);
  for (const Solution& body : bodies_) cost += body.cost;
  return cost;
}

Solution TreeFold::Default(size_t variant) const {
  const size_t arity = subject_.fields(variant).size();
  const int variables = static_cast<int>(arity) * split_.grammar().variable_cost();
  if (result_ == subject_) {
    const FunctionPtr constructor = Function::Constructor(subject_, variant);
    return {Term::Call(constructor, Term::Parameters(arity)),
            ToCost(constructor->builtin().price) + variables};
  }
  for (const Production* production : split_.grammar().productions(split_.goal().type)) {
    if (production->spelling) return {*production->spelling, production->cost};
    if (production->arity == 0) return {Term::Call(production->function, {}), production->cost};
  }
  const Value first = split_.output(rows_.front());
  return {Term::Quote(first, result_), ToCost(LiteralBits(first, result_))};
}

// Takes a result from the front of `results` for each subtree in `value`.
Value TreeFold::WithResults(Value value, Type type, std::span<const Value>& results) {
  if (type == subject_) return std::exchange(results, results.subspan(1)).front();
  if (type.is_named() || type.is_scalar()) return value;
  std::vector<Value> parts;
  for (const auto [part, part_type] : Parts(value, type))
    parts.push_back(WithResults(part, part_type, results));
  return split_.Sequence(parts);
}

}  // namespace levin::search
