// (show n): outputs that are all numerals give a goal for the number.
#include "scheduler/search/rules/rule.h"

namespace levin::search {
namespace {

bool IsText(Type type) { return type == Type::Str(); }

void InvertShow(Split& split) {
  static const FunctionPtr parse = FindBuiltin("parse-int");
  const Production* show = split.Role("show");
  if (show == nullptr) return;
  const Goal numbers = split.Subgoal(show->RoleSlot(0).type, [&](size_t row) {
    const Value text = split.output(row);
    return split.meter().Evaluate(kMaxLength,
                                  [&] { return parse->Call(split.meter().machine(), &text); });
  });
  if (!split.EveryRow([&](size_t row) { return numbers.outputs[row].is_small(); })) return;
  if (const auto number = split.Solve(numbers, show->cost, 1))
    split.Offer(Compose(*show, split.grammar(), {*number}));
}

}  // namespace

const Rule kShowRule{.fits = IsText, .apply = InvertShow, .share = 1};

}  // namespace levin::search
