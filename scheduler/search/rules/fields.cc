// (tuple a b ...) and (list a b ...): outputs of one length are solved place by place.
#include "scheduler/search/rules/rule.h"

namespace levin::search {
namespace {

bool HasFields(Type type) { return type.is_list() || type.kind() == Type::Kind::kTuple; }

void InvertFields(Split& split) {
  constexpr size_t kLongestList = 6;
  const Type type = split.universe().type(split.goal().type);
  const size_t size = split.output(std::countr_zero(split.goal().rows)).size();
  if (size == 0 || (type.is_list() && size > kLongestList)) return;
  if (!split.EveryRow([&](size_t row) { return split.output(row).size() == size; })) return;
  const Production* make = split.Role(type.is_list() ? "list" : "tuple");
  // A learned function that makes a list of one has that role too, but no more arguments.
  if (make == nullptr || (make->function->is_defined() && size != make->arity)) return;

  std::vector<Solution> fields;
  // Longer lists pay for saying how long they are.
  int cost = make->cost + (type.is_list() ? static_cast<int>(size) - 1 : 0);
  for (size_t i = 0; i < size; ++i) {
    const Goal goal = split.Subgoal(split.universe().Find(type.arguments()[type.is_list() ? 0 : i]),
                                    [&](size_t row) { return split.output(row)[i]; });
    // Most fields are easy, and leave their steps to the next.
    std::optional<Solution> field = split.Solve(goal, cost, i + 1 == size ? 1 : 0.6, true);
    if (!field) return;
    cost += field->cost;
    fields.push_back(std::move(*field));
  }
  if (size == make->arity) {
    split.Offer(Compose(*make, split.grammar(), fields));
    return;
  }
  std::vector<Term> items;
  items.reserve(size);
  for (const Solution& field : fields) items.push_back(field.term);
  split.Offer({Term::Call(Function::List(size), std::move(items)), cost});
}

}  // namespace

const Rule kFieldsRule{.fits = HasFields, .apply = InvertFields, .share = 1};

}  // namespace levin::search
