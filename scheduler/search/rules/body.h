// What the rules for higher-order functions share: finding the lists to work on, and the lambda.
#pragma once

#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "scheduler/search/split.h"

namespace levin::search {

// A call that a lambda must get right: on this row of the table, with these arguments.
struct Case {
  size_t row;
  absl::InlinedVector<Value, 3> arguments;
  Value output;
};

// How much a lambda's body may depend on.
enum class Reach : uint8_t { kParameters, kEverything };

// The fraction of its steps for a rule that spends all that it is given, which within a lambda is
// seldom worth it.
inline double FractionInLambda(const Split& split) {
  return split.table().context().task == nullptr ? 0.3 : 1;
}

// Setting up a table takes about this many steps.
inline constexpr uint64_t kStepsToStartTable = 300;

// The context of a lambda's body within `outer`, with a row for each of `cases`.
Context BodyContext(const Table& outer, std::span<const TypeId> parameters,
                    std::span<const Case> cases, Reach reach);

// Solves for a term that gives `outputs` on the rows of `context`, in a table of its own.
std::optional<Solution> SolveInTable(Split& split, Context context, TypeId type,
                                     std::vector<Value> outputs, int bound);

// Whether some function gives every case's output.
bool IsFunction(Split& split, std::span<const Case> cases, size_t arity, Reach reach);

// Solves for the body of the lambda that is that `argument` in `production`'s role, in a table
// of its own whose rows are the cases. The other arguments cost `spent`.
std::optional<Solution> SolveBody(Split& split, const Production& production,
                                  std::vector<Case> cases, int spent, double fraction,
                                  Reach reach = Reach::kEverything, size_t argument = 0);

// Solves for a term of type `result` in new variables alone, whose values are in `cases`, in a
// table of its own. The rest of the goal costs `spent`.
std::optional<Solution> SolveCases(Split& split, std::vector<TypeId> variables, TypeId result,
                                   std::vector<Case> cases, int spent, double fraction);

// Whether the term is a variable, or a field of one that is given.
bool IsGiven(const Entry& entry);

// Up to `count` of the cheapest stored terms of a list type that `suit` the output on every row.
std::vector<const Entry*> FindSources(Split& split, TypeId type, size_t count,
                                      absl::FunctionRef<bool(Value source, Value output)> suit,
                                      std::string_view not_role = {});

}  // namespace levin::search
