#include "scheduler/search/enumerator.h"

#include <algorithm>

#include "scheduler/search/tuning.h"

namespace levin::search {

// Makes the calls of one production at one cost: for each way to split the cost among the operands,
// every combination of operands.
class Enumerator::Call {
 public:
  // Most productions cannot make a term of this cost, which is cheaper to tell than to set up.
  static bool Run(Enumerator& enumerator, const Request& request, const Production& production,
                  int cost) {
    if (cost == production.cost + kReferenceCost && request.table.CanReference(production))
      return Call(enumerator, request, production, cost).Reference();
    int spare = cost - production.cost;
    for (size_t i = 0; i < production.arity; ++i) {
      const Table* table = TableFor(production.slots[i], request);
      if (table == nullptr) return true;
      spare -= table->least_cost(production.slots[i].type);
    }
    return spare < 0 || Call(enumerator, request, production, cost).Split(0, spare);
  }

 private:
  Call(Enumerator& enumerator, const Request& request, const Production& production, int cost)
      : enumerator_(enumerator),
        meter_(enumerator.meter_),
        request_(request),
        production_(production),
        draft_(production, cost, request.table.variable_count()),
        fuel_(meter_.FuelFor(cost)),
        in_scope_(request.table.variable_count() < 32
                      ? Entry::Bit(request.table.variable_count()) - 1
                      : UINT32_MAX) {
    for (size_t i = 0; i < production.arity; ++i)
      tables_[i] = TableFor(production.slots[i], request);
  }

  static const Table* TableFor(const Slot& slot, const Request& request) {
    return slot.is_lambda() ? request.table.Body(slot.signature) : &request.table;
  }

  TypeId type(size_t i) const { return production_.slots[i].type; }
  bool is_lambda(size_t i) const { return production_.slots[i].is_lambda(); }
  bool is_stored(size_t i) const { return costs_[i] <= tables_[i]->complete(type(i)); }
  std::span<const Entry* const> level(size_t i) const { return levels_[i]; }

  bool Reference() {
    const Table& table = request_.table;
    for (size_t i = 0; i < production_.arity; ++i)
      Set(i, &table.Variable(table.variable_count() - production_.arity + i));
    const auto [begin, end] = enumerator_.PartOf(1, request_.sliced);
    return begin == end || Emit();
  }

  // Shares out `spare`, the cost beyond their least, among the operands from `i` on.
  bool Split(size_t i, int spare) {
    if (i == production_.arity) return meter_.Charge(2) && Combine();
    // The dearer operand of a commutative call goes first, as in (+ x 1).
    int least = production_.commutative ? (spare + 1) / 2 : 0;
    if (i + 1 == production_.arity) least = spare;
    for (int extra = least; extra <= spare; ++extra) {
      const int cost = tables_[i]->least_cost(type(i)) + extra;
      if (Choose(i, cost, nullptr) && !Split(i + 1, spare - extra)) return false;
      // A favourite also comes early, by as much as it is favoured.
      for (const Favourite& favourite : production_.slots[i].favourites) {
        if (Choose(i, cost + favourite.discount, favourite.head) && !Split(i + 1, spare - extra))
          return false;
      }
    }
    return true;
  }

  // Lets operand `i` range over the terms of that cost and, if given, head. False if there are
  // none.
  bool Choose(size_t i, int cost, const Production* head) {
    costs_[i] = cost;
    heads_[i] = head;
    if (head != nullptr && head->cost > cost) return false;
    if (!is_stored(i)) return !request_.stored_only;
    levels_[i] = tables_[i]->Level(type(i), cost);
    if (head != nullptr) {
      // A level is in the order of its productions.
      const auto rank = [](const Entry* entry) {
        return entry->production == nullptr ? 0 : entry->production->rank;
      };
      levels_[i] = std::ranges::equal_range(levels_[i], head->rank, {}, rank);
      meter_.Charge(2);
    }
    return !levels_[i].empty();
  }

  // Makes every call with the costs chosen. Operands that are not stored are dear to make, so they
  // are the outer loops. The stored ones turn like the wheels of an odometer, the largest fastest.
  bool Combine() {
    streamed_count_ = wheel_count_ = 0;
    turns_ = 1;
    for (size_t i = 0; i < production_.arity; ++i) {
      if (!is_stored(i)) {
        streamed_[streamed_count_++] = i;
        continue;
      }
      wheels_[wheel_count_++] = i;
      if (level(i).size() >= level(wheels_[0]).size())
        std::swap(wheels_[0], wheels_[wheel_count_ - 1]);
      if (__builtin_mul_overflow(turns_, level(i).size(), &turns_)) turns_ = UINT64_MAX;
    }
    if (streamed_count_ != 0) return Stream(0, request_.sliced);
    const auto [begin, end] = enumerator_.PartOf(turns_, request_.sliced);
    return Turn(begin, end);
  }

  bool Stream(size_t loop, bool sliced) {
    const size_t i = streamed_[loop];
    const bool evaluate = request_.evaluate && !is_lambda(i);
    const auto use = [&](const Entry& operand) {
      if (IsHopeless(i, operand)) return true;
      Set(i, &operand);
      if (loop + 1 < streamed_count_) return Stream(loop + 1, false);
      return wheel_count_ == 0 ? Emit() : Turn(0, turns_);
    };
    Request request{.table = *tables_[i], .evaluate = evaluate, .sliced = sliced, .visit = use};
    request.may_fail = request_.may_fail || production_.lazy;
    if (production_.slots[i].length == Length::kSame) request.length = request_.length;
    return heads_[i] != nullptr ? enumerator_.Generate(request, *heads_[i], costs_[i])
                                : enumerator_.Generate(request, type(i), costs_[i]);
  }

  // Goes through the odometer's readings from `at` up to `end`.
  bool Turn(uint64_t at, uint64_t end) {
    const auto inner = level(wheels_[0]);
    if (wheel_count_ == 1) return Sweep(wheels_[0], inner.subspan(at, end - at));
    uint64_t round = at == 0 ? 0 : at / inner.size();
    for (uint64_t start = at - (round * inner.size()); at < end; start = 0) {
      const uint64_t length = std::min(inner.size() - start, end - at);
      if (!(SetOuterWheels(round++) ? Sweep(wheels_[0], inner.subspan(start, length))
                                    : meter_.Charge(1)))
        return false;
      at += length;
    }
    return true;
  }

  // False if no call with these operands is worth making.
  bool SetOuterWheels(uint64_t round) {
    for (size_t wheel = 1; wheel < wheel_count_; ++wheel) {
      const auto outer = level(wheels_[wheel]);
      const bool is_last = wheel + 1 == wheel_count_;
      const Entry* operand = outer[is_last ? round : round % outer.size()];
      if (IsHopeless(wheels_[wheel], *operand)) return false;
      Set(wheels_[wheel], operand);
      if (!is_last) round /= outer.size();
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
      if (IsHopeless(i, *operands[k])) continue;
      Set(i, operands[k]);
      if (!Emit()) return false;
    }
    return meter_.Charge(operands.size() / 2);
  }

  // Whether no call with this operand can be what is asked for.
  bool IsHopeless(size_t i, const Entry& operand) const {
    const Slot& slot = production_.slots[i];
    if (slot.is_lambda()) {
      const uint32_t outer = request_.table.variable_count();
      return slot.essential != 0 && operand.cost > kDearestIdleBody && outer < 24 &&
             ((operand.uses >> outer) & slot.essential) == 0;
    }
    if (!request_.evaluate) return false;
    if (operand.first.failed()) return !production_.lazy && !request_.may_fail;
    if (slot.length == Length::kUnrelated || !request_.length) return false;
    const size_t size = operand.first.size();
    return (slot.length != Length::kAtLeast && size < *request_.length) ||
           (slot.length != Length::kAtMost && size > *request_.length);
  }

  void Set(size_t i, const Entry* operand) {
    uses_[i] = operand->uses;
    draft_.Set(i, operand);
    arguments_[i] = operand->first;
  }

  bool Emit() {
    Entry& entry = draft_.entry();
    entry.uses = 0;
    for (size_t i = 0; i < production_.arity; ++i) entry.uses |= uses_[i] & in_scope_;
    if (!request_.evaluate) return meter_.Charge(1) && request_.visit(entry);
    Machine& machine = meter_.machine();
    Value* mark = machine.Mark();
    entry.first = meter_.Evaluate(fuel_, [&] {
      for (size_t i = 0; i < production_.arity; ++i) {
        if (is_lambda(i)) arguments_[i] = entry.children[i]->Run(machine, request_.table.frame(0));
        if (arguments_[i].failed() && !production_.lazy) return arguments_[i];
      }
      meter_.CountCandidate();
      return production_.Apply(machine, arguments_.data());
    });
    const bool go_on = request_.visit(entry);
    machine.Release(mark);
    return meter_.Charge(1) && go_on;
  }

  Enumerator& enumerator_;
  StepMeter& meter_;
  const Request& request_;
  const Production& production_;
  Draft draft_;
  int64_t fuel_;
  uint32_t in_scope_;
  std::array<uint32_t, kMaxArity> uses_;
  std::array<const Table*, kMaxArity> tables_;
  std::array<int, kMaxArity> costs_;
  std::array<const Production*, kMaxArity> heads_;
  std::array<std::span<const Entry* const>, kMaxArity> levels_;
  // The operands that are made on the fly, and the stored ones with their number of combinations.
  std::array<size_t, kMaxArity> streamed_;
  size_t streamed_count_ = 0;
  std::array<size_t, kMaxArity> wheels_;
  size_t wheel_count_ = 0;
  uint64_t turns_ = 0;
  // The operands' values on row 0.
  std::array<Value, kMaxArity> arguments_;
};

bool Enumerator::Generate(const Request& request, TypeId type, int cost) {
  const Table& table = request.table;
  for (uint32_t slot = 0; slot < table.variable_count(); ++slot) {
    if (table.context().variables[slot] != type || table.Variable(slot).cost != cost) continue;
    if (!VisitLeaf(request, table.Variable(slot))) return false;
  }
  for (const Production* production : table.grammar().productions(type)) {
    if (production->cost > cost) break;
    if (!Generate(request, *production, cost)) return false;
  }
  return true;
}

bool Enumerator::Generate(const Request& request, const Production& production, int cost) {
  if (production.arity > 0) return Call::Run(*this, request, production, cost) && meter_.Charge(1);
  if (production.cost != cost) return true;
  const Code code = production.spelling ? Code::Constant(production.value.value())
                                        : Code::Call(*production.function, nullptr);
  return VisitLeaf(request, {code, &production, nullptr, Value::Empty(), cost, 0});
}

bool Enumerator::VisitLeaf(const Request& request, Entry leaf) {
  if (const auto [begin, end] = PartOf(1, request.sliced); begin == end) return true;
  Machine& machine = meter_.machine();
  Value* mark = machine.Mark();
  leaf.first = meter_.Evaluate(meter_.FuelFor(leaf.cost),
                               [&] { return leaf.Run(machine, request.table.frame(0)); });
  meter_.CountCandidate();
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
  return std::ranges::all_of(level.subspan(begin, end - begin),
                             [&](const Entry* entry) { return meter_.Charge(1) && visit(*entry); });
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
