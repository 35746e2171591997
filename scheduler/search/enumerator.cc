#include "scheduler/search/enumerator.h"

#include <algorithm>

namespace levin::search {

// Makes the calls of one production at one cost: for each way to split the cost among the operands,
// every combination of operands.
class Enumerator::Call {
 public:
  Call(Enumerator& enumerator, const Request& request, const Production& production, int cost)
      : enumerator_(enumerator),
        worker_(enumerator.worker_),
        request_(request),
        production_(production),
        draft_(production, cost, request.table.variable_count()),
        fuel_(worker_.FuelFor(cost)) {}

  bool Run() {
    int least = production_.cost;
    for (size_t i = 0; i < production_.arity; ++i) {
      const Slot& slot = production_.slots[i];
      tables_[i] = slot.is_lambda() ? request_.table.Body(slot.signature) : &request_.table;
      if (tables_[i] == nullptr) return true;
      least += tables_[i]->least_cost(slot.type);
    }
    const int spare = draft_.entry().cost - least;
    return spare < 0 || Split(0, spare);
  }

 private:
  TypeId type(size_t i) const { return production_.slots[i].type; }
  bool is_lambda(size_t i) const { return production_.slots[i].is_lambda(); }
  bool is_stored(size_t i) const { return costs_[i] <= tables_[i]->complete(type(i)); }
  std::span<const Entry* const> level(size_t i) const {
    return tables_[i]->Level(type(i), costs_[i]);
  }

  // Shares out `spare`, the cost beyond their least, among the operands from `i` on.
  bool Split(size_t i, int spare) {
    const bool is_last = i + 1 == production_.arity;
    const int most = production_.commutative && i == 0 ? spare / 2 : spare;
    for (int extra = is_last ? spare : 0; extra <= most; ++extra) {
      // The dearer operand of a commutative call goes first, as in (+ x 1).
      const int taken = production_.commutative && i == 0 ? spare - extra : extra;
      costs_[i] = tables_[i]->least_cost(type(i)) + taken;
      if (is_stored(i) && level(i).empty()) continue;
      if (!(is_last ? worker_.Charge(2) && Stream(0, request_.sliced)
                    : Split(i + 1, spare - taken)))
        return false;
    }
    return true;
  }

  // Loops over the operands from `i` on that are not stored. They go outermost, being dear to make.
  bool Stream(size_t i, bool sliced) {
    while (i < production_.arity && is_stored(i)) ++i;
    if (i == production_.arity) return Combine(sliced);
    const bool evaluate = request_.evaluate && !is_lambda(i);
    const auto use = [&](const Entry& operand) {
      if (evaluate && operand.first.failed() && !production_.lazy) return true;
      Set(i, &operand);
      return Stream(i + 1, false);
    };
    return enumerator_.Generate(
        {.table = *tables_[i], .evaluate = evaluate, .sliced = sliced, .visit = use}, type(i),
        costs_[i]);
  }

  // Loops over the stored operands like an odometer, the largest level fastest.
  bool Combine(bool sliced) {
    std::array<size_t, kMaxArity> wheels;
    size_t count = 0;
    uint64_t size = 1;
    for (size_t i = 0; i < production_.arity; ++i) {
      if (!is_stored(i)) continue;
      wheels[count++] = i;
      if (level(i).size() > level(wheels[0]).size()) std::swap(wheels[0], wheels[count - 1]);
      if (__builtin_mul_overflow(size, level(i).size(), &size)) size = UINT64_MAX;
    }
    if (count == 0) return Emit();
    const auto inner = level(wheels[0]);
    auto [at, end] = enumerator_.PartOf(size, sliced);
    while (at < end) {
      uint64_t turns = at == 0 ? 0 : at / inner.size();
      const uint64_t start = at - (turns * inner.size());
      const uint64_t length = std::min(inner.size() - start, end - at);
      for (size_t wheel = 1; wheel < count; ++wheel) {
        const auto outer = level(wheels[wheel]);
        Set(wheels[wheel], outer[wheel + 1 == count ? turns : turns % outer.size()]);
        if (wheel + 1 < count) turns /= outer.size();
      }
      if (!Sweep(wheels[0], inner.subspan(start, length))) return false;
      at += length;
    }
    return true;
  }

  bool Sweep(size_t i, std::span<const Entry* const> operands) {
    constexpr size_t kLookahead = 8;
    for (size_t k = 0; k < operands.size(); ++k) {
      // Large levels are far bigger than the cache.
      if (k + (2 * kLookahead) < operands.size()) {
        __builtin_prefetch(&operands[k + (2 * kLookahead)]->first);
        __builtin_prefetch(operands[k + kLookahead]->first.cells());
      }
      Set(i, operands[k]);
      if (!Emit()) return false;
    }
    return true;
  }

  void Set(size_t i, const Entry* operand) {
    draft_.Set(i, operand);
    arguments_[i] = operand->first;
  }

  bool Emit() {
    Entry& entry = draft_.entry();
    if (!request_.evaluate) return worker_.Charge(1) && request_.visit(entry);
    Machine& machine = worker_.machine();
    Value* mark = machine.Mark();
    entry.first = worker_.Evaluate(fuel_, [&] {
      for (size_t i = 0; i < production_.arity; ++i) {
        if (is_lambda(i)) arguments_[i] = entry.children[i]->Run(machine, request_.table.frame(0));
        if (arguments_[i].failed() && !production_.lazy) return arguments_[i];
      }
      worker_.CountCandidate();
      return production_.Apply(machine, arguments_.data());
    });
    const bool go_on = request_.visit(entry);
    machine.Release(mark);
    return worker_.Charge(1) && go_on;
  }

  Enumerator& enumerator_;
  Worker& worker_;
  const Request& request_;
  const Production& production_;
  Draft draft_;
  int64_t fuel_;
  std::array<const Table*, kMaxArity> tables_;
  std::array<int, kMaxArity> costs_;
  // The operands' values on row 0.
  std::array<Value, kMaxArity> arguments_;
};

bool Enumerator::Generate(const Request& request, TypeId type, int cost) {
  const Table& table = request.table;
  for (uint32_t slot = 0; slot < table.variable_count(); ++slot) {
    if (table.context().variables[slot] != type || table.VariableCost(slot) != cost) continue;
    if (!VisitLeaf(request, {Code::Variable(slot), nullptr, nullptr, Value::Empty(), cost, false}))
      return false;
  }
  for (const Production* production : table.grammar().productions(type)) {
    if (production->cost > cost) break;
    if (production->arity > 0) {
      if (!Call(*this, request, *production, cost).Run() || !worker_.Charge(1)) return false;
    } else if (production->cost == cost) {
      const Code code = production->spelling ? Code::Constant(production->value.value())
                                             : Code::Call(*production->function, nullptr);
      if (!VisitLeaf(request, {code, production, nullptr, Value::Empty(), cost, true}))
        return false;
    }
  }
  return true;
}

bool Enumerator::VisitLeaf(const Request& request, Entry leaf) {
  if (const auto [begin, end] = PartOf(1, request.sliced); begin == end) return true;
  Machine& machine = worker_.machine();
  Value* mark = machine.Mark();
  leaf.first = worker_.Evaluate(worker_.FuelFor(leaf.cost),
                                [&] { return leaf.Run(machine, request.table.frame(0)); });
  worker_.CountCandidate();
  const bool go_on = request.visit(leaf);
  machine.Release(mark);
  return go_on;
}

bool Enumerator::ForEach(const Table& table, TypeId type, int cost, bool sliced, Visit visit) {
  if (cost > table.complete(type)) {
    return Generate({.table = table, .evaluate = false, .sliced = sliced, .visit = visit}, type,
                    cost);
  }
  const auto level = table.Level(type, cost);
  const auto [begin, end] = PartOf(level.size(), sliced);
  return std::ranges::all_of(level.subspan(begin, end - begin), [&](const Entry* entry) {
    return worker_.Charge(1) && visit(*entry);
  });
}

std::pair<uint64_t, uint64_t> Enumerator::PartOf(uint64_t size, bool sliced) {
  if (!sliced) return {0, size};
  // Runs are cut into parts worth starting, which are dealt out in turn.
  constexpr uint64_t kLeastPart = 64;
  const uint64_t parts = std::clamp<uint64_t>(size / kLeastPart, 1, slice_.count);
  const uint64_t mine = (slice_.index + slice_.count - (runs_ % slice_.count)) % slice_.count;
  runs_ += parts;
  if (mine >= parts) return {0, 0};
  const auto boundary = [&](uint64_t part) {
    return static_cast<uint64_t>(__uint128_t{size} * part / parts);
  };
  return {boundary(mine), boundary(mine + 1)};
}

}  // namespace levin::search
