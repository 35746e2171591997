#include "scheduler/search/text/sheet.h"

#include <algorithm>
#include <set>

#include "interpreter/pattern.h"
#include "interpreter/regex.h"
#include "interpreter/rewrite.h"
#include "scheduler/judge/prices.h"
#include "scheduler/search/sequence.h"

namespace levin::search {
namespace {

constexpr size_t kUnlabelledRowsKept = 24;
constexpr Value kNotYetKnown = Value::Failed(Failure::kTooDeep);
constexpr Value kOutOfSteps = Value::Failed(Failure::kOutOfSteps);
constexpr Value kNoRecipe = Value::Failed(Failure::kRequested);

}  // namespace

Sheet::Sheet(Split& split)
    : split_(split),
      rows_(split.rows().begin(), split.rows().end()),
      kept_rows_(std::min(row_end(), split.table().rows() + kUnlabelledRowsKept)) {
  const std::vector<TypeId>& variables = split.table().context().variables;
  const auto pattern_of = [&](size_t row) {
    std::string pattern;
    for (size_t slot = 0; slot < variables.size(); ++slot)
      pattern += PatternOf(Frame(row)[slot], split.universe().type(variables[slot]));
    split.meter().Charge(10 + pattern.size());
    return pattern;
  };
  if (kept_rows_ == split.table().rows()) return;
  // A branch answers for the rows that look like its own. No program is blamed for a blank one.
  const bool is_branch = split.goal().rows != split.table().all_rows();
  std::set<std::string> patterns;
  for (const size_t row : split.rows()) patterns.insert(pattern_of(row));
  for (size_t row = split.table().rows(); row < kept_rows_ && !split.meter().exhausted(); ++row) {
    const std::string pattern = pattern_of(row);
    if (is_branch ? patterns.contains(pattern) : !pattern.empty()) rows_.push_back(row);
  }
}

size_t Sheet::row_end() const {
  const Table& table = split_.table();
  return table.rows() + (table.context().unlabelled.size() / table.variable_count());
}

const Value* Sheet::Frame(size_t row) const {
  const Table& table = split_.table();
  return row < table.rows()
             ? table.frame(row)
             : &table.context().unlabelled[(row - table.rows()) * table.variable_count()];
}

Recipes Sheet::Inputs(Type type) {
  Recipes inputs;
  const std::vector<TypeId>& variables = split_.table().context().variables;
  for (size_t slot = 0; slot < variables.size(); ++slot) {
    if (variables[slot] == kNoType) continue;
    Recipe& variable = recipes_.emplace_back();
    variable.type = split_.universe().type(variables[slot]);
    variable.slot = slot;
    for (size_t row = 0; row < kept_rows_; ++row) variable.values.push_back(Frame(row)[slot]);
    variable.cost = split_.table().Variable(slot).cost;
    if (variable.type == type) inputs.push_back(&variable);
    if (type != Type::Str() || variable.type != Type::Optional(type)) continue;
    if (const Recipe* text = Call("default", {Text(U""), &variable}); NeverFails(text))
      inputs.push_back(text);
  }
  return inputs;
}

const Recipe* Sheet::Literal(Value value, Type type) {
  Recipe& recipe = recipes_.emplace_back();
  recipe.type = type;
  recipe.literal = value;
  recipe.cost = ToCost(LiteralBits(value, type));
  return &recipe;
}

const Recipe* Sheet::Text(std::u32string_view text) {
  std::vector<Value> characters(text.size());
  std::ranges::transform(text, characters.begin(), Value::Small);
  return Literal(split_.Sequence(characters), Type::Str());
}

const Recipe* Sheet::Number(int64_t number, Type type) {
  return Value::FitsInline(number) ? Literal(Value::Small(number), type) : nullptr;
}

Recipe* Sheet::Add(int cost, std::initializer_list<const Recipe*> arguments) {
  if (std::ranges::count(arguments, nullptr) != 0) return nullptr;
  split_.meter().Charge(16);
  Recipe& recipe = recipes_.emplace_back();
  recipe.arguments = arguments;
  recipe.cost = cost;
  for (const Recipe* argument : arguments) recipe.cost += argument->cost;
  recipe.values.assign(kept_rows_, kNotYetKnown);
  return &recipe;
}

const Recipe* Sheet::Call(std::string_view builtin,
                          std::initializer_list<const Recipe*> arguments) {
  const std::optional<int> price = split_.grammar().BuiltinCost(builtin);
  Recipe* call = price ? Add(*price, arguments) : nullptr;
  if (call == nullptr) return nullptr;
  call->function = FindBuiltin(builtin);
  if (const auto notation = call->function->builtin().notation)
    call->cost += ToCost(notation(*call->arguments[0]->literal)) - call->arguments[0]->cost;
  return call;
}

const Recipe* Sheet::Of(const Solution& term, std::initializer_list<const Recipe*> arguments) {
  Recipe* recipe = Add(term.cost, arguments);
  if (recipe == nullptr) return nullptr;
  split_.meter().Charge(kStepsToCompileNode * term.term.size());
  recipe->term = term.term;
  recipe->code = std::make_unique<CompiledTerm>(
      Term::Lambda(split_.table().variable_count() + arguments.size(), term.term));
  return recipe;
}

const Recipe* Sheet::Each(std::string_view mapper, std::string_view builtin, const Recipe* list) {
  const std::optional<int> outer = split_.grammar().BuiltinCost(mapper);
  const std::optional<int> inner = split_.grammar().BuiltinCost(builtin);
  if (!outer || !inner) return nullptr;
  return Of(
      {CallOf(mapper, {Term::Reference(FindBuiltin(builtin)), Term::Variable(0)}), *outer + *inner},
      {list});
}

const Recipe* Sheet::Item(int64_t index, const Recipe* list) {
  if (index == 0 || index == -1) return Call(index == 0 ? "car" : "last", {list});
  if (index == -2) return Call("last", {Call("init", {list})});
  return index > 0 ? Call("nth", {Number(index), list})
                   : Call("nth", {Number(-index - 1), Call("reverse", {list})});
}

Value Sheet::At(const Recipe* recipe, size_t row) {
  if (recipe == nullptr) return kNoRecipe;
  if (recipe->is_leaf()) return recipe->literal.value_or(Frame(row)[recipe->slot]);
  if (row < kept_rows_ && recipe->values[row].bits() != kNotYetKnown.bits())
    return recipe->values[row];
  absl::InlinedVector<Value, kMaxArity> arguments;
  if (recipe->code != nullptr)
    arguments.assign(Frame(row), Frame(row) + split_.table().variable_count());
  for (const Recipe* argument : recipe->arguments) {
    if (arguments.emplace_back(At(argument, row)).failed()) return arguments.back();
  }
  StepMeter& meter = split_.meter();
  if (!meter.Charge(4)) return kOutOfSteps;
  Machine& machine = meter.machine();
  Value* mark = machine.Mark();
  const auto fuel = static_cast<int64_t>(std::min<uint64_t>(kMaxLength, meter.remaining()));
  const Value value = split_.Keep(meter.Evaluate(fuel, [&] {
    return recipe->code != nullptr ? recipe->code->Call(machine, arguments.data())
                                   : recipe->function->Call(machine, arguments.data());
  }));
  machine.Release(mark);
  // What gave up for want of this allowance's steps may be asked for again under another.
  if (row < kept_rows_ && !(value.gave_up() && meter.exhausted())) recipe->values[row] = value;
  return value;
}

std::u32string Sheet::Characters(Value text) {
  split_.meter().Charge(1 + (text.size() / kItemsPerStep));
  return ToUtf32(text);
}

std::string Sheet::PatternAt(const Recipe& recipe, size_t row) {
  const Value text = At(&recipe, row);
  if (text.failed() || !split_.meter().Charge(text.size() / kItemsPerStep)) return "";
  return PatternOf(text, Type::Str());
}

bool Sheet::NeverFails(const Recipe* recipe) {
  return split_.EveryRow([&](size_t row) { return !At(recipe, row).failed(); });
}

bool Sheet::Fits(const Recipe* recipe, Rests rests, bool at_end) {
  size_t length = 0;
  split_.meter().Charge(2);
  return split_.EveryRow([&](size_t row) {
    const Value text = At(recipe, row);
    if (text.failed() || text.size() > rests[row].size()) return false;
    length += text.size();
    return Equal(text, rests[row].Slice(at_end ? rests[row].size() - text.size() : 0, text.size()));
  }) && length > 0;
}

int Sheet::Unease(const Recipe& recipe) {
  constexpr double kFailureBits = 16;
  constexpr double kOddTextBits = 6;
  if (unlabelled().empty()) return 0;
  const Value first = At(&recipe, rows_.front());
  const std::string pattern = PatternAt(recipe, rows_.front());
  const auto is_alike = [&](size_t row) { return PatternAt(recipe, row) == pattern; };
  const auto is_as_long = [&](size_t row) { return At(&recipe, row).size() == first.size(); };
  const bool has_pattern = split_.EveryRow(is_alike);
  const bool has_length = split_.row_count() >= 3 && split_.EveryRow(is_as_long);
  double failures = 0;
  double oddities = 0;
  for (const size_t row : unlabelled()) {
    split_.meter().Charge(10);
    if (At(&recipe, row).failed()) {
      ++failures;
    } else if (At(&recipe, row).empty() || (has_pattern && !is_alike(row)) ||
               (has_length && !is_as_long(row))) {
      ++oddities;
    }
  }
  // The first such row says as much as all the others.
  const auto weigh = [&](double count) {
    return count == 0 ? 0 : 0.5 + (count / 2 / static_cast<double>(unlabelled().size()));
  };
  return static_cast<int>((kFailureBits * weigh(failures)) + (kOddTextBits * weigh(oddities)));
}

Solution Sheet::ToSolution(const Recipe& recipe) const {
  if (recipe.literal) return {Term::Quote(*recipe.literal, recipe.type), recipe.cost};
  if (recipe.is_leaf())
    return {Term::Variable(split_.table().variable_count() - 1 - recipe.slot), recipe.cost};
  std::vector<Term> arguments;
  for (const Recipe* argument : recipe.arguments) arguments.push_back(ToSolution(*argument).term);
  if (recipe.term) return {Substitute(*recipe.term, arguments), recipe.cost};
  return {Term::Call(recipe.function, std::move(arguments)), recipe.cost};
}

}  // namespace levin::search
