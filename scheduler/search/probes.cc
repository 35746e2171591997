#include "scheduler/search/probes.h"

#include "interpreter/hash.h"
#include "interpreter/parts.h"
#include "interpreter/random_data.h"
#include "scheduler/search/tuning.h"

namespace levin::search {
namespace {

class ProbeMaker {
 public:
  ProbeMaker(const Table& parent, uint64_t seed, Storage& storage, StepMeter& meter)
      : parent_(parent),
        universe_(parent.grammar().universe()),
        random_(seed),
        storage_(storage),
        meter_(meter) {}

  Value Draw(TypeId type, size_t row) {
    if (type == kNoType) return Value::Empty();
    Machine& machine = meter_.machine();
    Value* mark = machine.Mark();
    std::optional<Value> value;
    for (int tries = 0; tries < 8 && !value; ++tries) {
      value = tries == 0 && random_.Below(3) != 0 ? Part(type, row) : Computed(type, row, 2);
    }
    if (!value) value = Part(type, row);
    const Value kept = value ? storage_.Keep(*value, machine) : Arbitrary(type);
    machine.Release(mark);
    return kept;
  }

 private:
  // A value of `type` from somewhere inside the row's variables or its hint.
  std::optional<Value> Part(TypeId type, size_t row) {
    const Context& context = parent_.context();
    const size_t count = context.variables.size();
    for (size_t tries = 0; tries < 2 * (count + 1); ++tries) {
      const size_t slot = random_.Below(count + 1);
      const TypeId whole = slot < count ? context.variables[slot] : context.hint_type;
      if (whole == kNoType) continue;
      const Value value = slot < count ? parent_.frame(row)[slot] : context.hints[row];
      if (auto part = PartOf(value, universe_.type(whole), universe_.type(type))) return part;
    }
    return std::nullopt;
  }

  std::optional<Value> PartOf(Value value, Type type, Type wanted) {
    if (type == wanted) {
      // Folds pass the tails of lists, and short ones tell as much as long ones.
      constexpr size_t kLongest = 12;
      return type.is_list()
                 ? value.From(value.size() - random_.Below(std::min(value.size(), kLongest) + 1))
                 : value;
    }
    const Parts parts(value, type);
    if (parts.size() == 0) return std::nullopt;
    const auto [part, part_type] = parts[random_.Below(parts.size())];
    return PartOf(part, part_type, wanted);
  }

  // What one of the grammar's likelier first-order productions makes of such parts.
  std::optional<Value> Computed(TypeId type, size_t row, int depth) {
    const auto productions = parent_.grammar().productions(type);
    if (productions.empty()) return std::nullopt;
    const Production& production =
        *productions[random_.Below(1 + random_.Below(productions.size()))];
    if (production.spelling) return production.value.value();
    std::array<Value, kMaxArity> arguments{};
    for (size_t i = 0; i < production.arity; ++i) {
      const Slot& slot = production.slots[i];
      if (slot.is_lambda()) return std::nullopt;
      std::optional<Value> argument;
      if (depth > 0 && random_.Below(2) == 0) argument = Computed(slot.type, row, depth - 1);
      if (!argument) argument = Part(slot.type, row);
      if (!argument) return std::nullopt;
      arguments[i] = *argument;
    }
    Machine& machine = meter_.machine();
    const Value value = meter_.Evaluate(meter_.FuelFor(kMaxCost), [&] {
      const Value made = production.Apply(machine, arguments.data());
      Weight(made, machine.fuel());
      return made;
    });
    return value.failed() ? std::nullopt : std::optional(value);
  }

  Value Arbitrary(TypeId type) {
    const Datum datum = RandomDatum(universe_.type(type), random_);
    const auto share_nothing = [](const Value*) { return false; };
    auto* cells = storage_.Make<Value>(CellsToCopy(datum.value(), share_nothing));
    return Copy(datum.value(), share_nothing, cells);
  }

  const Table& parent_;
  const Universe& universe_;
  Random random_;
  Storage& storage_;
  StepMeter& meter_;
};

}  // namespace

Context MakeProbes(const Table& parent, const Signature& signature, Storage& storage,
                   StepMeter& meter) {
  const Context& outer = parent.context();
  Context context;
  context.variables = outer.variables;
  context.variables.insert(context.variables.end(), signature.parameters.begin(),
                           signature.parameters.end());
  context.innermost = signature.arity();
  context.capture_cost = signature.capture_cost;
  context.rows = meter.probe_count();
  context.probing = true;
  context.hint_type = outer.hint_type;
  context.seed = outer.seed;
  for (const TypeId type : signature.parameters) context.seed = Mix(context.seed, type);

  ProbeMaker maker(parent, context.seed, storage, meter);
  for (size_t probe = 0; probe < context.rows; ++probe) {
    const size_t row = probe % outer.rows;
    context.frames.insert(context.frames.end(), parent.frame(row), parent.frame(row + 1));
    for (const TypeId type : signature.parameters) context.frames.push_back(maker.Draw(type, row));
    if (!outer.hints.empty()) context.hints.push_back(outer.hints[row]);
  }
  meter.Charge(200 + (8 * context.frames.size()));
  return context;
}

}  // namespace levin::search
