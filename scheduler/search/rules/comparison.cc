#include "scheduler/search/rules/comparison.h"

namespace levin::search {
namespace {

TypeId TypeOfKey(const Solver& owner, const Entry& key) {
  return key.production != nullptr ? key.production->result
                                   : owner.table().context().variables[key.shape.count];
}

}  // namespace

const Production* Comparison(const Split& split, std::string_view role, TypeId operands) {
  for (const Production* compare :
       split.grammar().WithRole(role, split.universe().Find(Type::Bool()))) {
    if (compare->slots[0].type == operands) return compare;
  }
  return nullptr;
}

std::optional<Solution> Separate(const Split& split, const Solver& owner, const Entry& key,
                                 Interval yes, Interval no) {
  if (yes.empty() || no.empty() || (yes.high >= no.low && no.high >= yes.low)) return std::nullopt;
  const TypeId type = TypeOfKey(owner, key);
  const bool is_below = yes.high < no.low;
  const int64_t number = is_below ? Roundest(yes.high + 1, no.low) : Roundest(no.high, yes.low - 1);
  const std::optional<Solution> limit = Literal(Value::Small(number), type, split.grammar());
  const Production* less = Comparison(split, "<", type);
  return is_below ? split.Call(less, {owner.ToSolution(key), limit})
                  : split.Call(less, {limit, owner.ToSolution(key)});
}

std::optional<Solution> Equate(const Split& split, const Solver& owner, const Entry& key,
                               int64_t number) {
  const TypeId type = TypeOfKey(owner, key);
  return split.Call(Comparison(split, "=", type),
                    {owner.ToSolution(key), Literal(Value::Small(number), type, split.grammar())});
}

void ScanNumbers(Solver& solver, int bound, uint64_t steps,
                 absl::FunctionRef<bool(const Entry&)> visit) {
  const Universe& universe = solver.table().grammar().universe();
  {
    const StepMeter::Allowance allowance(solver.meter(), 0.5);
    solver.Scan(universe.Find(Type::Decimal()), bound, steps, visit);
  }
  solver.Scan(universe.Find(Type::Int()), bound, steps, visit);
}

}  // namespace levin::search
