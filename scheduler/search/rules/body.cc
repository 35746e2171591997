#include "scheduler/search/rules/body.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "interpreter/hash.h"
#include "scheduler/search/tuning.h"

namespace levin::search {
namespace {

std::vector<Value> FrameOf(const Table& outer, const Case& call, size_t arity) {
  std::vector<Value> frame(outer.frame(call.row), outer.frame(call.row + 1));
  std::ranges::copy(std::span(call.arguments).first(arity), std::back_inserter(frame));
  return frame;
}

uint64_t KeyOf(const Case& call, size_t arity, Reach reach) {
  uint64_t key = reach == Reach::kEverything ? call.row : 0;
  for (size_t i = 0; i < arity; ++i) key = Mix(key, Hash(call.arguments[i]));
  return key;
}

// Drops repeats, and puts the cases in a seeded order in which each output soon appears.
void Arrange(std::vector<Case>& cases, size_t arity, Reach reach, uint64_t seed) {
  struct Ranked {
    size_t repeat;
    uint64_t order;
    uint64_t output;
    Case call;
  };
  std::vector<Ranked> ranked;
  absl::flat_hash_set<uint64_t> seen;
  for (const Case& call : cases) {
    const uint64_t key = KeyOf(call, arity, reach);
    if (seen.insert(key).second) ranked.push_back({0, Mix(seed, key), Hash(call.output), call});
  }
  std::ranges::sort(ranked, {}, &Ranked::order);
  absl::flat_hash_map<uint64_t, size_t> repeats;
  for (Ranked& next : ranked) next.repeat = repeats[next.output]++;
  // Row 0 rules out the most terms if its output is a rare one.
  std::ranges::stable_sort(ranked, {},
                           [&](const Ranked& r) { return std::pair(r.repeat, repeats[r.output]); });
  cases.clear();
  for (const Ranked& next : ranked) cases.push_back(next.call);
}

class BodySearch {
 public:
  BodySearch(Split& split, std::vector<TypeId> parameters, TypeId result, std::vector<Case> cases,
             Reach reach)
      : split_(split),
        outer_(split.table()),
        meter_(split.meter()),
        signature_(std::move(parameters)),
        type_(result),
        reach_(reach),
        cases_(std::move(cases)) {
    meter_.Charge(16 * cases_.size());
    Arrange(cases_, signature_.size(), reach, outer_.context().seed);
  }

  // Solves on some of the cases, and then again with those added that the solution gets wrong.
  std::optional<Solution> Run(int bound) {
    size_t rows = std::min(cases_.size(), kFirstCases);
    while (meter_.remaining() > 2 * kStepsToStartTable) {
      std::optional<Solution> body = SolveOn(rows, bound);
      if (!body) break;
      const OpenTerm code(body->term, outer_.variable_count() + signature_.size());
      const size_t most = std::min(rows + 8, kMaxRows);
      size_t wrong = 0;
      for (size_t i = rows; i < cases_.size() && rows + wrong <= most; ++i) {
        if (!code.Gives(cases_[i].output, FrameOf(outer_, cases_[i], signature_.size()).data(),
                        meter_))
          std::swap(cases_[i], cases_[rows + wrong++]);
      }
      if (wrong == 0) return body;
      if (rows == kMaxRows) break;
      rows = std::min(rows + wrong, most);
    }
    return std::nullopt;
  }

 private:
  std::optional<Solution> SolveOn(size_t rows, int bound) {
    const std::span<const Case> cases = std::span(cases_).first(rows);
    std::vector<Value> outputs;
    std::ranges::transform(cases, std::back_inserter(outputs), &Case::output);
    return SolveInTable(split_, BodyContext(outer_, signature_, cases, reach_), type_,
                        std::move(outputs), bound);
  }

  Split& split_;
  const Table& outer_;
  StepMeter& meter_;
  std::vector<TypeId> signature_;
  TypeId type_;
  Reach reach_;
  std::vector<Case> cases_;
};

}  // namespace

Context BodyContext(const Table& outer, std::span<const TypeId> parameters,
                    std::span<const Case> cases, Reach reach) {
  Context context;
  context.variables = outer.context().variables;
  if (reach == Reach::kParameters) std::ranges::fill(context.variables, kNoType);
  context.variables.insert(context.variables.end(), parameters.begin(), parameters.end());
  context.innermost = parameters.size();
  context.rows = cases.size();
  context.seed = Mix(outer.context().seed, cases.size());
  for (const Case& call : cases)
    std::ranges::copy(FrameOf(outer, call, parameters.size()), std::back_inserter(context.frames));
  return context;
}

std::optional<Solution> SolveInTable(Split& split, Context context, TypeId type,
                                     std::vector<Value> outputs, int bound) {
  StepMeter& meter = split.meter();
  context.hint_type = type;
  context.hints = std::move(outputs);
  meter.Charge(kStepsToStartTable);
  Table table(split.grammar(), std::move(context));
  const Goal goal{.type = type, .outputs = table.context().hints, .rows = table.all_rows()};
  {
    const StepMeter::Allowance allowance(meter, 0.4);
    Solver::Grow(table, goal, bound, meter);
  }
  std::optional<Solution> found = Solver(table, meter).Solve(goal, bound);
  meter.Free(table.bytes());
  return found;
}

bool IsFunction(Split& split, std::span<const Case> cases, size_t arity, Reach reach) {
  absl::flat_hash_map<uint64_t, Value> outputs;
  return std::ranges::all_of(cases, [&](const Case& call) {
    split.meter().Charge(5);
    return Equal(outputs.try_emplace(KeyOf(call, arity, reach), call.output).first->second,
                 call.output);
  });
}

std::optional<Solution> SolveBody(Split& split, const Production& production,
                                  std::vector<Case> cases, int spent, double fraction, Reach reach,
                                  size_t argument) {
  const StepMeter::Allowance allowance(split.meter(), fraction);
  const Slot& slot = production.RoleSlot(argument);
  const std::vector<TypeId>& parameters = split.grammar().signature(slot.signature).parameters;
  int bound = split.bound() - spent - production.cost;
  if (cases.empty() || bound <= 1 || split.meter().remaining() < 4 * kStepsToStartTable)
    return std::nullopt;
  std::optional<Solution> best;
  // Without the outer variables, far fewer terms stand before the right one.
  if (IsFunction(split, cases, parameters.size(), Reach::kParameters)) {
    const StepMeter::Allowance part(split.meter(), reach == Reach::kParameters ? 1 : 0.5);
    best = BodySearch(split, parameters, slot.type, cases, Reach::kParameters).Run(bound);
    if (best) bound = best->cost;
  }
  if (reach == Reach::kParameters) return best;
  std::optional<Solution> wider =
      BodySearch(split, parameters, slot.type, std::move(cases), Reach::kEverything).Run(bound);
  return wider ? wider : best;
}

std::optional<Solution> SolveCases(Split& split, std::vector<TypeId> variables, TypeId result,
                                   std::vector<Case> cases, int spent, double fraction) {
  const StepMeter::Allowance allowance(split.meter(), fraction);
  if (cases.empty() || !IsFunction(split, cases, variables.size(), Reach::kParameters))
    return std::nullopt;
  return BodySearch(split, std::move(variables), result, std::move(cases), Reach::kParameters)
      .Run(split.bound() - spent);
}

bool IsGiven(const Entry& entry) {
  return entry.production == nullptr ||
         (entry.production->role == "get" && IsGiven(entry.Operand(0)));
}

std::vector<const Entry*> FindSources(Split& split, TypeId type, size_t count,
                                      absl::FunctionRef<bool(Value source, Value output)> suit,
                                      std::string_view not_role) {
  std::vector<const Entry*> sources;
  const StepMeter::Allowance allowance(split.meter(), 0.25);
  split.solver().Scan(type, split.bound(), 2, [&](const Entry& entry) {
    if (!not_role.empty() && entry.production != nullptr && entry.production->role == not_role)
      return true;
    const bool suits = split.EveryRow([&](size_t row) {
      const Value source = entry.values[row];
      return !source.failed() && suit(source, split.output(row)) &&
             split.meter().Charge(1 + (source.size() / 2));
    });
    if (suits) sources.push_back(&entry);
    return sources.size() < count;
  });
  return sources;
}

}  // namespace levin::search
