// Records, optionals and the values of declared types as outputs, and what records are used for:
// rows made from inner lists, and tables.
#include <algorithm>
#include <cmath>

#include "interpreter/parts.h"
#include "scheduler/search/rules/body.h"
#include "scheduler/search/rules/rules.h"

namespace levin::search {
namespace {

// Null and `some` count as two constructors.
size_t ConstructorIn(Value value, Type type) {
  return type.is_optional() ? value.size() : Parts(value, type).variant();
}

// The one constructor of all the outputs, on a term for each of its fields.
void SolveFields(Split& split, Type type) {
  const Value first = split.output(split.rows().front());
  const Parts parts(first, type);
  if (parts.size() == 0) return;
  const FunctionPtr constructor =
      type.is_optional() ? FindBuiltin("some") : Function::Constructor(type, parts.variant());
  // Enumeration leaves out the constructors with many fields.
  const Production* offered = split.Role(constructor->builtin_name());
  if (offered == nullptr && (constructor->arity() <= kMaxArity || !split.grammar().open_literals()))
    return;
  int cost = offered != nullptr ? offered->cost : ToCost(constructor->builtin().price);
  std::vector<Term> fields;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Goal goal = split.Subgoal(split.universe().Find(parts[i].type), [&](size_t row) {
      return Parts(split.output(row), type)[i].value;
    });
    // Most are easy, and leave their steps to the next.
    std::optional<Solution> field = split.Solve(goal, cost, i + 1 == parts.size() ? 1 : 0.6, true);
    // One row has no other way to say a value that is its own.
    if (!field && split.row_count() == 1)
      field = Literal(parts[i].value, goal.type, split.grammar());
    if (!field) return;
    cost += field->cost;
    fields.push_back(field->term);
  }
  split.Offer(Solution{Term::Call(constructor, std::move(fields)), cost});
}

// Gives each item of `source` as many items of `output` as its list in `field` has.
bool AlignWithField(size_t row, Value source, size_t field, Value output,
                    std::vector<Case>& cases) {
  for (const Value item : source) {
    const size_t size = item[field].size();
    if (size > output.size()) return false;
    cases.push_back({row, {item}, output.Slice(0, size)});
    output = output.From(size);
  }
  return output.empty();
}

// The bits by which the rows whose key has come before bear out a table, or nothing if they
// contradict it. `firsts` gets the first row with each key.
std::optional<double> EvidenceForTable(Split& split, const Entry& key,
                                       std::vector<size_t>& firsts) {
  double bits = 0;
  for (const size_t row : split.rows()) {
    const auto seen = std::ranges::find_if(
        firsts, [&](size_t other) { return Equal(key.values[other], key.values[row]); });
    if (seen == firsts.end()) {
      firsts.push_back(row);
      continue;
    }
    if (!Equal(split.output(*seen), split.output(row))) return std::nullopt;
    const Rows alike = split.RowsWhere(
        [&](size_t other) { return Equal(split.output(other), split.output(row)); });
    bits += std::log2(static_cast<double>(split.row_count() - 1) / (std::popcount(alike) - 1));
  }
  return bits;
}

void TryTable(Split& split, const Entry& key, Type key_type) {
  constexpr size_t kFewestKeys = 3;
  std::vector<size_t> firsts;
  const std::optional<double> evidence = EvidenceForTable(split, key, firsts);
  // A key has as many rivals as its cost allows, and one of them might do by chance.
  if (!evidence || *evidence < key.cost || firsts.size() < kFewestKeys ||
      2 * firsts.size() > split.row_count())
    return;
  std::vector<Datum> pairs;
  pairs.reserve(firsts.size());
  for (const size_t row : firsts)
    pairs.push_back(Datum::Sequence({{Datum(key.values[row]), Datum(split.output(row))}}));
  std::ranges::sort(pairs, [](const Datum& a, const Datum& b) {
    int64_t fuel = INT64_MAX;
    return Compare(a.value(), b.value(), fuel) < 0;
  });
  const Datum table = Datum::Sequence(pairs);
  const Type type = Type::List(Type::Tuple({key_type, split.universe().type(split.goal().type)}));
  const FunctionPtr lookup = FindBuiltin("lookup");
  split.Offer(Solution{
      Term::Call(lookup, {split.Of(key).term, Term::Quote(table.value(), type)}),
      key.cost + ToCost(lookup->builtin().price +
                        TableBits(table.value(), split.universe().type(split.goal().type)))});
}

}  // namespace

// Where the outputs have several constructors, a test picks out the rows of the rarest.
void InvertConstructor(Split& split) {
  const Type type = split.universe().type(split.goal().type);
  const auto rows_like = [&](size_t model) {
    const size_t constructor = ConstructorIn(split.output(model), type);
    return split.RowsWhere(
        [&](size_t row) { return ConstructorIn(split.output(row), type) == constructor; });
  };
  const size_t model =
      std::ranges::min(split.rows(), {}, [&](size_t row) { return std::popcount(rows_like(row)); });
  const Rows rows = rows_like(model);
  if (rows == split.goal().rows) {
    SolveFields(split, type);
    return;
  }
  const Production* choose = split.Role("if");
  if (choose == nullptr) return;
  const Goal picks = split.Subgoal(
      choose->RoleSlot(0).type, [&](size_t row) { return Value::Bool(((rows >> row) & 1) != 0); });
  const std::optional<Solution> test = split.Solve(picks, choose->cost, 0.3);
  if (!test) return;
  const std::optional<Solution> rare =
      split.Solve(split.Within(rows), choose->cost + test->cost, 0.5, true);
  if (!rare) return;
  split.Offer(split.Call(
      choose, {test, rare,
               split.Solve(split.Within(~rows), choose->cost + test->cost + rare->cost, 1, true)}));
}

// (concat-map f records), where f makes an item of the output for each in a list of the record's.
void AlignInnerLists(Split& split) {
  constexpr size_t kSources = 2;
  for (const Production* call : split.grammar().WithRole("concat-map", split.goal().type)) {
    const TypeId list = call->RoleSlot(1).type;
    const Type record = split.universe().type(list).element();
    for (size_t field = 0; record.is_record() && field < record.fields().size(); ++field) {
      if (!record.fields()[field].is_list()) continue;
      std::vector<Case> cases;
      const auto aligns = [&](Value source, Value output) {
        return AlignWithField(0, source, field, output, cases);
      };
      for (const Entry* source : FindSources(split, list, kSources, aligns)) {
        cases.clear();
        for (const size_t row : split.rows())
          AlignWithField(row, source->values[row], field, split.output(row), cases);
        split.Offer(split.Call(
            call, {SolveBody(split, *call, cases, source->cost, 0.7), split.Of(*source)}));
      }
    }
  }
}

// A key is a text that is given, or a number in a field.
void LearnTable(Split& split) {
  constexpr int kDearestKey = 14;
  // A table is quick to make and explains nothing, so it waits until the others have had a chance.
  constexpr uint64_t kLeastSteps = 20'000;
  if (!split.grammar().open_literals() || split.meter().remaining() < kLeastSteps) return;
  for (const Type type : {Type::Str(), Type::Int()}) {
    split.solver().Scan(split.universe().Find(type), kDearestKey, 4 * split.row_count(),
                        [&](const Entry& key) {
                          if (IsGiven(key) && (type == Type::Str() || key.production != nullptr) &&
                              split.NeverFails(key))
                            TryTable(split, key, type);
                          return true;
                        });
  }
}

}  // namespace levin::search
