// Folds: an example on the empty list gives the start, and one whose list is another's with one
// more item gives a case for the lambda.
#include "scheduler/search/rules/body.h"

namespace levin::search {
namespace {

enum class FoldKind : uint8_t { kRight, kLeft, kWithTail };

// Whether two rows differ in no variable but `slot`.
bool DifferOnlyIn(const Table& table, size_t slot, size_t a, size_t b) {
  for (size_t other = 0; other < table.variable_count(); ++other) {
    if (other != slot && !Equal(table.frame(a)[other], table.frame(b)[other])) return false;
  }
  return true;
}

std::vector<Case> FoldCases(Split& split, FoldKind kind, size_t slot, const Entry& start) {
  const Table& table = split.solver().table();
  std::vector<Case> cases;
  split.EveryRow([&](size_t row) {
    const Value list = table.frame(row)[slot];
    if (list.empty()) return true;
    const Value item = list[kind == FoldKind::kLeft ? list.size() - 1 : 0];
    const Value rest = list.Slice(kind == FoldKind::kLeft ? 0 : 1, list.size() - 1);
    Value total = rest.empty() ? start.values[row] : Value::Failed(Failure::kRequested);
    split.EveryRow([&](size_t other) {
      if (Equal(table.frame(other)[slot], rest) && DifferOnlyIn(table, slot, row, other))
        total = split.output(other);
      return split.worker().Charge(1);
    });
    if (total.failed()) return true;
    Case& call = cases.emplace_back(Case{row, {item, total}, split.output(row)});
    if (kind == FoldKind::kLeft) call.arguments = {total, item};
    if (kind == FoldKind::kWithTail) call.arguments = {item, rest, total};
    return true;
  });
  return cases;
}

void InvertFoldOver(Split& split, const Production& fold, FoldKind kind, size_t slot) {
  const Table& table = split.solver().table();
  Rows empty = 0;
  split.EveryRow([&](size_t row) {
    if (table.frame(row)[slot].empty()) empty |= Rows{1} << row;
    return true;
  });
  if (empty == 0) return;
  const Entry* start = nullptr;
  split.solver().Scan(split.goal().type, 4 * fold.cost, 2, [&](const Entry& entry) {
    const bool is_start =
        AllRows(empty, [&](size_t row) { return Equal(entry.values[row], split.output(row)); });
    const Solution term = split.solver().ToSolution(entry);
    if (is_start && !Uses(term.term, table.variable_count() - 1 - slot)) start = &entry;
    return start == nullptr;
  });
  if (start == nullptr) return;
  std::vector<Case> cases = FoldCases(split, kind, slot, *start);
  if (cases.size() < 2) return;
  const Solution list{Term::Variable(table.variable_count() - 1 - slot), table.Variable(slot).cost};
  const Solution first = split.solver().ToSolution(*start);
  // The whole list would give the cases away, so the lambda sees it only if other inputs matter.
  const Reach reach = table.variable_count() == 1 ? Reach::kParameters : Reach::kEverything;
  const auto body = SolveBody(split, fold, std::move(cases), list.cost + first.cost, 0.5, reach);
  if (!body) return;
  split.Offer(kind == FoldKind::kWithTail ? Compose(fold, split.grammar(), {*body, list, first})
                                          : Compose(fold, split.grammar(), {*body, first, list}));
}

void InvertFolds(Split& split) {
  const std::vector<TypeId>& variables = split.solver().table().context().variables;
  for (const auto& [role, kind] :
       {std::pair("fold", FoldKind::kRight), std::pair("fold-left", FoldKind::kLeft),
        std::pair("paralist", FoldKind::kWithTail)}) {
    for (const Production* fold : split.grammar().WithRole(role, split.goal().type)) {
      const TypeId list_type = fold->RoleSlot(kind == FoldKind::kWithTail ? 1 : 2).type;
      for (size_t slot = 0; slot < variables.size(); ++slot) {
        if (variables[slot] == list_type) InvertFoldOver(split, *fold, kind, slot);
      }
    }
  }
}

}  // namespace

const Rule kFoldRule{.fits = AnyType, .apply = InvertFolds, .share = 0.5};

}  // namespace levin::search
