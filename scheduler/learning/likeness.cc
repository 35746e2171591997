#include "scheduler/learning/likeness.h"

#include <algorithm>
#include <vector>

#include "interpreter/behaviour.h"
#include "interpreter/evaluator.h"
#include "interpreter/inference.h"

namespace levin {
namespace {

constexpr int kWildTrials = 48;
constexpr int64_t kWildSteps = 20'000;

Datum WildDatum(Type type, Random& random) {
  if (type == Type::Int()) {
    const auto size = static_cast<int64_t>(random.Below(size_t{4} << random.Below(16)));
    return Datum::Int(random.Below(4) == 0 ? -size : size);
  }
  if (type.arguments().empty()) return RandomDatum(type, random);
  const bool is_flat = type.is_list() && type.element().arguments().empty();
  std::vector<Datum> items(type.is_list() ? random.Below(is_flat ? 20 : 4)
                                          : type.arguments().size());
  for (size_t i = 0; i < items.size(); ++i) {
    items[i] = WildDatum(type.arguments()[type.is_list() ? 0 : i], random);
  }
  return Datum::Sequence(items);
}

}  // namespace

bool AgreeInTheWild(const Term& a, const Term& b, Type type) {
  if (!std::ranges::all_of(type.arguments(), &Type::is_data)) return true;
  Evaluator first(a, kWildSteps);
  Evaluator second(b, kWildSteps);
  Random random(0);
  for (int trial = 0; trial < kWildTrials; ++trial) {
    std::vector<Datum> input;
    for (const Type parameter : type.parameters()) input.push_back(WildDatum(parameter, random));
    const Value x = first.Run(input);
    const Value y = second.Run(input);
    if (!x.failed() && !y.failed() && !Equal(x, y)) return false;
  }
  return true;
}

FunctionPtr Lookalike(const FunctionPtr& function) {
  const std::optional<Resemblance> like = Resemble(function);
  if (!like) return nullptr;
  const uint32_t arity = function->arity();
  std::vector<Term> arguments(arity, Term::Hole());
  for (uint32_t i = 0; i < arity; ++i) arguments[like->order[i]] = Term::Variable(arity - 1 - i);
  const Term builtin = Term::Lambda(arity, Term::Call(like->builtin, std::move(arguments)));
  const std::optional<Type> type = TryInferType(builtin, function->type());
  return type && AgreeInTheWild(function->code(), builtin, Ground(*type)) ? like->builtin : nullptr;
}

}  // namespace levin
