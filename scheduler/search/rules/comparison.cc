#include "scheduler/search/rules/comparison.h"

namespace levin::search {
namespace {

const Production* OnNumbers(const Split& split, std::string_view role) {
  const TypeId truth = split.universe().Find(Type::Bool());
  for (const Production* compare : split.grammar().WithRole(role, truth)) {
    if (split.universe().type(compare->slots[0].type) == Type::Int()) return compare;
  }
  return nullptr;
}

std::optional<Solution> Number(const Split& split, int64_t number) {
  return Literal(Value::Small(number), split.universe().Find(Type::Int()), split.grammar());
}

}  // namespace

int64_t Roundest(int64_t low, int64_t high) {
  if (low <= 0 && high >= 0) return 0;
  if (high < 0) return -Roundest(-high, -low);
  for (int64_t unit = 1'000'000'000'000; unit > 1; unit /= 10) {
    if (high / unit * unit >= low) return high / unit * unit;
    if (high / (unit / 2) * (unit / 2) >= low) return high / (unit / 2) * (unit / 2);
  }
  return low;
}

std::optional<Solution> Separate(const Split& split, const Solution& key, Interval yes,
                                 Interval no) {
  if (yes.empty() || no.empty() || (yes.high >= no.low && no.high >= yes.low)) return std::nullopt;
  const Production* less = OnNumbers(split, "<");
  return yes.high < no.low ? split.Call(less, {key, Number(split, Roundest(yes.high + 1, no.low))})
                           : split.Call(less, {Number(split, Roundest(no.high, yes.low - 1)), key});
}

std::optional<Solution> Equate(const Split& split, const Solution& key, int64_t number) {
  return split.Call(OnNumbers(split, "="), {key, Number(split, number)});
}

}  // namespace levin::search
