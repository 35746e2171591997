#include "scheduler/search/rules/state_functions.h"

#include <algorithm>

#include "scheduler/search/rules/body.h"

namespace levin::search {
namespace {

constexpr uint64_t kStepsToMakeGrammar = 4000;
// A test that ends a loop is plainer than its step.
constexpr int kDearestLoopTest = 16;
// No rule works out the numbers in a step, so they are tried one by one.
constexpr int64_t kLargestStepNumber = 10;

Grammar StateGrammar(Split& split, TypeId state) {
  const Universe& universe = split.universe();
  std::vector<TypeId> types = split.table().context().variables;
  types.insert(types.end(), {state, universe.Find(Type::Int()), universe.Find(Type::Bool())});
  const auto is_plain = [&](const Slot& slot) {
    return !slot.is_lambda() && std::ranges::count(types, slot.type) != 0;
  };
  Vocabulary vocabulary;
  vocabulary.variable_bits = split.grammar().variable_cost();
  vocabulary.open_literals = split.grammar().open_literals();
  for (TypeId type = 0; type < universe.size(); ++type) {
    if (std::ranges::count(types, type) == 0) continue;
    for (const Production* production : split.grammar().productions(type)) {
      const auto bits = static_cast<double>(production->cost);
      if (production->spelling) {
        vocabulary.constants.push_back({*production->spelling, bits});
        continue;
      }
      if (!std::ranges::all_of(std::span(production->slots).first(production->arity), is_plain))
        continue;
      const auto known =
          std::ranges::find(vocabulary.functions, production->function->symbol(),
                            [](const auto& some) { return some.function->symbol(); });
      if (known == vocabulary.functions.end()) {
        vocabulary.functions.push_back({production->function, bits});
      } else {
        known->bits = std::min(known->bits, bits);
      }
    }
  }
  const TypeId number = universe.Find(Type::Int());
  for (int64_t n = 2; n <= kLargestStepNumber && number != kNoType; ++n) {
    if (const auto literal = Literal(Value::Small(n), number, split.grammar()))
      vocabulary.constants.push_back({literal->term, static_cast<double>(literal->cost)});
  }
  Grammar grammar(universe, vocabulary);
  grammar.Finish({});
  return grammar;
}

// A loop starts at an input and often ends at a constant, so functions are told apart on those.
Context StateContext(Split& split, TypeId state) {
  constexpr size_t kMostInputs = 8;
  constexpr size_t kMostStates = 14;
  const Table& table = split.table();
  std::vector<Case> cases;
  const auto add = [&](size_t row, Value value) {
    const auto is_same = [&](const Case& other) { return Equal(other.arguments[0], value); };
    if (!value.failed() && std::ranges::none_of(cases, is_same))
      cases.push_back({row, {value}, value});
  };
  for (size_t i = 0; i < split.row_count() && cases.size() < kMostInputs; ++i) {
    const size_t row = split.rows()[i];
    for (size_t slot = 0; slot < table.variable_count(); ++slot) {
      if (table.context().variables[slot] == state) add(row, table.frame(row)[slot]);
    }
  }
  split.solver().Scan(state, split.bound(), 2, [&](const Entry& entry) {
    const size_t row = split.rows()[cases.size() % split.row_count()];
    if (entry.uses == 0 || entry.cost > 2 * split.grammar().variable_cost())
      add(row, entry.values[row]);
    return cases.size() < kMostStates;
  });
  if (cases.empty()) add(split.rows()[0], split.output(split.rows()[0]));
  Context context =
      BodyContext(table, {&state, 1}, cases,
                  table.variable_count() == 1 ? Reach::kParameters : Reach::kEverything);
  context.probing = true;
  return context;
}

}  // namespace

StateFunctions::StateFunctions(Split& split, TypeId state, double fraction)
    : split_(split),
      meter_(split.meter()),
      grammar_(StateGrammar(split, state)),
      table_(grammar_, StateContext(split, state)) {
  const TypeId truth = split.universe().Find(Type::Bool());
  meter_.Charge(kStepsToMakeGrammar + kStepsToStartTable);
  const StepMeter::Allowance allowance(meter_, fraction);
  for (int cost = 1; cost < std::min(split.bound(), kMaxCost); ++cost) {
    if (!table_.Build(state, cost, meter_)) break;
    if (truth != kNoType && !table_.Build(truth, std::min(cost, kDearestLoopTest), meter_)) break;
  }
  steps_ = UsingTheState(state);
  if (truth != kNoType) tests_ = UsingTheState(truth);
}

Value StateFunctions::Run(const Entry* function, size_t row, Value state) {
  if (state.failed()) return state;
  frame_.assign(split_.table().frame(row), split_.table().frame(row + 1));
  frame_.push_back(state);
  return meter_.Evaluate(meter_.FuelFor(2 * function->cost),
                         [&] { return function->Run(meter_.machine(), frame_.data()); });
}

bool StateFunctions::Gives(bool truth, const Entry* test, size_t row, Value state) {
  const Value value = Run(test, row, state);
  return !value.failed() && value.AsBool() == truth;
}

std::vector<const Entry*> StateFunctions::UsingTheState(TypeId type) const {
  const uint32_t state = Entry::Bit(table_.variable_count() - 1);
  std::vector<const Entry*> entries;
  for (int cost = 1; cost <= table_.top(type); ++cost) {
    for (const Entry* entry : table_.Level(type, cost)) {
      if (entry->production != nullptr && (entry->uses & state) != 0) entries.push_back(entry);
    }
  }
  return entries;
}

}  // namespace levin::search
