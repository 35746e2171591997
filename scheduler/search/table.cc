#include "scheduler/search/table.h"

#include <algorithm>

#include "interpreter/hash.h"
#include "scheduler/search/enumerator.h"
#include "scheduler/search/probes.h"
#include "scheduler/search/tuning.h"

namespace levin::search {
namespace {

// An entry's place in its level and in the hash table, at their emptiest and while they grow.
constexpr size_t kIndexBytes = 72;
constexpr uint64_t kStepsToLookUp = 4;
constexpr uint64_t kStepsToStore = 12;
// Values that took fewer steps to make and hash are too small to be worth measuring.
constexpr uint64_t kStepsOfLargeValues = 1 << 12;

bool HasOnlyLeaves(const Entry& entry) {
  for (size_t i = 0; entry.production != nullptr && i < entry.production->arity; ++i) {
    const Production* operand = entry.Operand(i).production;
    if (operand != nullptr && operand->arity > 0) return false;
  }
  return true;
}

bool HasRoomFor(std::span<const Value> values, StepMeter& meter) {
  size_t bytes = 0;
  for (const Value value : values) bytes += Storage::BytesToKeep(value, meter.machine());
  return meter.has_room(bytes);
}

}  // namespace

uint64_t HashRows(const Value* values, Rows rows) {
  uint64_t hash = 0;
  AllRows(rows, [&](size_t row) {
    hash = Mix(hash, values[row].is_small() ? values[row].bits() : Hash(values[row]));
    return true;
  });
  return hash;
}

Table::Table(const Grammar& grammar, Context context)
    : grammar_(grammar),
      context_(std::move(context)),
      columns_(grammar.universe().size()),
      bodies_(grammar.signature_count()) {
  for (uint32_t slot = 0; slot < variable_count(); ++slot) {
    variables_.push_back({Code::Variable(slot), nullptr, nullptr, frame(0)[slot],
                          VariableCost(slot), Entry::Bit(slot)});
  }
  FindLeastCosts();
}

int Table::VariableCost(size_t slot) const {
  const auto inner = std::span(context_.variables).last(context_.innermost);
  const bool is_outer = slot < variable_count() - inner.size();
  const bool is_overshadowed = is_outer && std::ranges::count(inner, context_.variables[slot]) != 0;
  return grammar_.variable_cost() + (is_outer ? context_.capture_cost : 0) +
         (is_overshadowed ? kOvershadowedCost : 0);
}

bool Table::CanReference(const Production& production) const {
  const auto takes = [](const Slot& slot, TypeId type) {
    return !slot.is_lambda() && slot.type == type;
  };
  return production.arity == context_.innermost && production.arity != 0 &&
         variable_count() > production.arity &&
         std::ranges::equal(std::span(production.slots).first(production.arity),
                            std::span(context_.variables).last(production.arity), takes);
}

int Table::LeastCost(const Slot& slot) const {
  return slot.is_lambda() ? std::min(least_cost(slot.type), grammar_.variable_cost())
                          : least_cost(slot.type);
}

void Table::FindLeastCosts() {
  for (const TypeId type : context_.variables) {
    if (type != kNoType) columns_[type].least_cost = grammar_.variable_cost();
  }
  for (bool changed = true; std::exchange(changed, false);) {
    for (TypeId type = 0; type < grammar_.universe().size(); ++type) {
      for (const Production* production : grammar_.productions(type)) {
        int cost = production->cost;
        if (cost >= least_cost(type)) break;
        for (size_t i = 0; i < production->arity; ++i) cost += LeastCost(production->slots[i]);
        if (CanReference(*production)) cost = std::min(cost, production->cost + kReferenceCost);
        changed = changed || cost < least_cost(type);
        columns_[type].least_cost = std::min(cost, least_cost(type));
      }
    }
  }
}

Table& Table::Body(int signature, StepMeter& meter) {
  std::unique_ptr<Table>& body = bodies_[signature];
  if (body == nullptr) {
    const size_t used = storage_.used();
    body = std::make_unique<Table>(
        grammar_, MakeProbes(*this, grammar_.signature(signature), storage_, meter));
    body->bytes_ =
        sizeof(Table) + (columns_.size() * (sizeof(Column) + 1024)) + storage_.used() - used;
    meter.Hold(body->bytes_);
  }
  return *body;
}

bool Table::BuildOperands(const Production& production, int cost, bool bodies_only,
                          StepMeter& meter) {
  int spare = cost - production.cost;
  for (size_t i = 0; i < production.arity; ++i) spare -= LeastCost(production.slots[i]);
  for (size_t i = 0; i < production.arity && spare >= 0; ++i) {
    const Slot& slot = production.slots[i];
    if (bodies_only && !slot.is_lambda()) continue;
    Table& table = slot.is_lambda() ? Body(slot.signature, meter) : *this;
    if (!table.Build(slot.type, LeastCost(slot) + spare, meter)) return false;
  }
  return true;
}

bool Table::Build(TypeId type, int cost, StepMeter& meter) {
  Column& column = columns_[type];
  while (column.complete < std::min(cost, kMaxCost)) {
    const int level = column.complete + 1;
    if (!meter.Charge(1) || !meter.has_room()) return false;
    for (const Production* production : grammar_.productions(type)) {
      if (production->cost >= level) break;
      if (!BuildOperands(*production, level, false, meter)) return false;
    }
    column.levels.resize(level + 1);
    const bool finished = level < column.least_cost || Enumerator(meter).GenerateFromStored(
                                                           *this, type, level,
                                                           [&](const Entry& draft) {
                                                             Consider(draft, type, meter);
                                                             return meter.has_room();
                                                           });
    if (!finished) return false;
    column.complete = level;
  }
  return true;
}

bool Table::BuildAll(int cost, StepMeter& meter) {
  const uint64_t start = meter.steps();
  for (TypeId type = 0; type < grammar_.universe().size(); ++type) {
    if (!Build(type, cost - (2 * grammar_.universe().penalty(type)), meter)) return false;
  }
  // The bodies run ahead only while that has taken fewer steps than the levels themselves.
  lead_credit_ += static_cast<int64_t>(meter.steps() - start);
  for (lead_ = std::max(lead_, cost + 1); lead_ <= cost + kBodyLead && lead_credit_ > 0; ++lead_) {
    const uint64_t before = meter.steps();
    for (TypeId type = 0; type < grammar_.universe().size(); ++type) {
      for (const Production* production : grammar_.productions(type)) {
        if (!BuildOperands(*production, lead_ - (2 * grammar_.universe().penalty(type)), true,
                           meter))
          return false;
      }
    }
    lead_credit_ -= static_cast<int64_t>(kLeadPrice * (meter.steps() - before));
  }
  return true;
}

void Table::Consider(const Entry& draft, TypeId type, StepMeter& meter) {
  if (grammar_.open_literals() && draft.cost > kDearestComputedConstant && draft.uses == 0) return;
  Machine& machine = meter.machine();
  const int64_t fuel = meter.FuelFor(draft.cost);
  std::array<Value, kMaxRows> values;
  uint64_t hash = 0;
  size_t failures = 0;
  const uint64_t start = meter.steps();
  for (size_t row = 0; row < rows(); ++row) {
    const Value value = values[row] = meter.Evaluate(fuel, [&] {
      const Value made = row == 0 ? draft.first : ValueAt(draft, row, frame(row), machine);
      hash = Mix(hash, made.is_small() ? made.bits() : Hash(made, machine.fuel()));
      return made;
    });
    if (!value.failed()) continue;
    // Running out of steps is not a value. A larger budget will try the term again.
    if (value.gave_up() && (!context_.probing || failures >= rows() / 8)) return;
    ++failures;
  }
  // Probes may miss the few cases on which a function works, so a plain call of it stays.
  const bool always_fails = failures == rows();
  if (always_fails) {
    const bool stays = context_.probing && HasOnlyLeaves(draft) && draft.uses != 0 &&
                       draft.production != nullptr && draft.production->function->is_defined();
    if (!stays) return;
    hash = ToTerm(draft, variable_count(), grammar_).hash();
  }
  if (meter.steps() - start > kStepsOfLargeValues &&
      !HasRoomFor(std::span(values).first(rows()), meter))
    return;
  meter.Charge(kStepsToLookUp);
  const auto [place, is_new] = columns_[type].by_values.try_emplace(hash);
  if (!is_new) return;

  const size_t used = storage_.used();
  place->second = Store(draft, std::span(values).first(rows()), machine);
  columns_[type].levels[draft.cost].push_back(place->second);
  const size_t bytes = storage_.used() - used + kIndexBytes;
  bytes_ += bytes;
  meter.Hold(bytes);
  meter.Charge(kStepsToStore + (bytes / 32));
}

const Entry* Table::Store(const Entry& draft, std::span<const Value> values,
                          const Machine& machine) {
  auto* entry = new (storage_.Make<Entry>()) Entry(draft);
  const size_t arity = draft.production == nullptr ? 0 : draft.production->arity;
  auto* children = storage_.Make<const Code*>(arity);
  for (size_t i = 0; i < arity; ++i) {
    children[i] = draft.children[i];
    if (!draft.production->slots[i].is_lambda()) continue;
    auto* body = storage_.Make<const Code*>();
    *body = &draft.Operand(i);
    auto* lambda = new (storage_.Make<Code>()) Code(*draft.children[i]);
    lambda->children = body;
    children[i] = lambda;
  }
  entry->children = children;
  auto* kept = storage_.Make<Value>(values.size());
  for (size_t row = 0; row < values.size(); ++row) kept[row] = storage_.Keep(values[row], machine);
  entry->values = kept;
  entry->first = kept[0];
  return entry;
}

const Entry* Table::Find(TypeId type, uint64_t hash) const {
  const auto found = columns_[type].by_values.find(hash);
  return found == columns_[type].by_values.end() ? nullptr : found->second;
}

size_t Table::bytes() const {
  size_t bytes = bytes_;
  for (const auto& body : bodies_) bytes += body == nullptr ? 0 : body->bytes();
  return bytes;
}

}  // namespace levin::search
