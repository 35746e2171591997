// Folds. The lambda's cases need the totals on the way to each output, which the examples do not
// give. There are two ways to come by them:
//
//   from tails  one example's list is another's with one more item
//   by peeling  the output holds the list's items, so each total is the next without its item
#include <algorithm>

#include "scheduler/search/rules/body.h"
#include "scheduler/search/rules/rules.h"

namespace levin::search {
namespace {

// A function that folds, and the variable that it is to fold.
struct Fold {
  enum class Kind : uint8_t { kRight, kLeft, kWithTail };

  // The item that is folded in last, and the list without it.
  Value Item(Value list) const { return list[kind == Kind::kLeft ? list.size() - 1 : 0]; }
  Value Rest(Value list) const { return list.Slice(kind == Kind::kLeft ? 0 : 1, list.size() - 1); }

  // The lambda's last call on `list`.
  Case Call(size_t row, Value list, Value total, Value output) const {
    if (kind == Kind::kLeft) return {row, {total, Item(list)}, output};
    if (kind == Kind::kWithTail) return {row, {Item(list), Rest(list), total}, output};
    return {row, {Item(list), total}, output};
  }

  const Production* production;
  Kind kind;
  size_t slot;
};

void SolveFold(Split& split, const Fold& fold, const Entry& start, std::vector<Case> cases) {
  if (cases.size() < 2) return;
  const Table& table = split.table();
  const Solution list{Term::Variable(table.variable_count() - 1 - fold.slot),
                      table.Variable(fold.slot).cost};
  const Solution first = split.Of(start);
  // The whole list would give the cases away, so the lambda sees it only if other inputs matter.
  const Reach reach = table.variable_count() == 1 ? Reach::kParameters : Reach::kEverything;
  const auto body =
      SolveBody(split, *fold.production, std::move(cases), list.cost + first.cost, 0.5, reach);
  split.Offer(fold.kind == Fold::Kind::kWithTail
                  ? split.Call(fold.production, {body, list, first})
                  : split.Call(fold.production, {body, first, list}));
}

// A cheap term that gives `wanted` on `rows`, without looking at the list. Null if there is none.
const Entry* FindStart(Split& split, const Fold& fold, std::span<const Value> wanted, Rows rows) {
  const uint32_t list = split.table().variable_count() - 1 - fold.slot;
  const Entry* start = nullptr;
  split.solver().Scan(split.goal().type, 4 * fold.production->cost, 2, [&](const Entry& entry) {
    if (AllRows(rows, [&](size_t row) { return Equal(entry.values[row], wanted[row]); }) &&
        !Uses(split.Of(entry).term, list)) {
      start = &entry;
    }
    return start == nullptr;
  });
  return start;
}

// Whether two rows differ in no variable but `slot`.
bool DifferOnlyIn(const Table& table, size_t slot, size_t a, size_t b) {
  for (size_t other = 0; other < table.variable_count(); ++other) {
    if (other != slot && !Equal(table.frame(a)[other], table.frame(b)[other])) return false;
  }
  return true;
}

void InvertFromTails(Split& split, const Fold& fold) {
  const Table& table = split.table();
  const Rows empty =
      split.RowsWhere([&](size_t row) { return table.frame(row)[fold.slot].empty(); });
  const Entry* start = empty == 0 ? nullptr : FindStart(split, fold, split.goal().outputs, empty);
  if (start == nullptr) return;
  std::vector<Case> cases;
  for (const size_t row : split.rows()) {
    const Value list = table.frame(row)[fold.slot];
    if (list.empty()) continue;
    const Value rest = fold.Rest(list);
    Value total = rest.empty() ? start->values[row] : Value::Failed(Failure::kRequested);
    split.EveryRow([&](size_t other) {
      if (Equal(table.frame(other)[fold.slot], rest) && DifferOnlyIn(table, fold.slot, row, other))
        total = split.output(other);
      return split.meter().Charge(1);
    });
    if (!total.failed()) cases.push_back(fold.Call(row, list, total, split.output(row)));
  }
  SolveFold(split, fold, *start, std::move(cases));
}

// `total` without `item`, unless the `rest` of the list accounts for every copy in it.
Value Peel(Split& split, Value total, Value item, Value rest) {
  const auto is_item = [&](Value other) { return Equal(other, item); };
  split.meter().Charge(1 + ((total.size() + rest.size()) / 2));
  if (std::ranges::count_if(total, is_item) <= std::ranges::count_if(rest, is_item)) return total;
  std::vector<Value> items(total.begin(), total.end());
  items.erase(std::ranges::find_if(items, is_item));
  return split.Sequence(items);
}

void InvertByPeeling(Split& split, const Fold& fold) {
  const Table& table = split.table();
  if (table.context().variables[fold.slot] != split.goal().type) return;
  std::vector<Case> cases;
  std::vector<Value> starts = split.goal().outputs;
  // Items that only ever go on one end, or nowhere, are the business of cheaper rules.
  bool goes_between = false;
  for (const size_t row : split.rows()) {
    Value& total = starts[row];
    for (Value list = table.frame(row)[fold.slot]; !list.empty(); list = fold.Rest(list)) {
      const Value before = Peel(split, total, fold.Item(list), fold.Rest(list));
      goes_between =
          goes_between || (before.size() < total.size() && !Equal(total[0], fold.Item(list)) &&
                           !Equal(total[before.size()], fold.Item(list)));
      cases.push_back(fold.Call(row, list, before, total));
      total = before;
      if (split.meter().exhausted()) return;
    }
  }
  if (!goes_between) return;
  if (const Entry* start = FindStart(split, fold, starts, split.goal().rows))
    SolveFold(split, fold, *start, std::move(cases));
}

void InvertEachFold(Split& split, void (*invert)(Split&, const Fold&)) {
  using enum Fold::Kind;
  const std::vector<TypeId>& variables = split.table().context().variables;
  for (const auto& [role, kind] : {std::pair("fold", kRight), std::pair("fold-left", kLeft),
                                   std::pair("paralist", kWithTail)}) {
    for (const Production* production : split.grammar().WithRole(role, split.goal().type)) {
      const TypeId list_type = production->RoleSlot(kind == kWithTail ? 1 : 2).type;
      for (size_t slot = 0; slot < variables.size(); ++slot) {
        if (variables[slot] == list_type) invert(split, {production, kind, slot});
      }
    }
  }
}

}  // namespace

void InvertFold(Split& split) { InvertEachFold(split, InvertFromTails); }

void PeelFold(Split& split) { InvertEachFold(split, InvertByPeeling); }

}  // namespace levin::search
