// Loops that run until a test holds. The examples show no state but the first, so the step is
// guessed, cheapest first. Running it gives the states, and those give cases for the other parts.
#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "scheduler/search/rules/body.h"
#include "scheduler/search/rules/rules.h"
#include "scheduler/search/rules/state_functions.h"

namespace levin::search {
namespace {

constexpr uint64_t kLeastStepsForLoop = 20'000;
constexpr size_t kMostRounds = 1000;
constexpr size_t kMostStarts = 5;
constexpr size_t kMostLoops = 24;
// A loop that is right on one of this many rows, the shortest, may only lack a second kind of step.
constexpr size_t kTellingRows = 3;
constexpr size_t kMostGuards = 4;

// Within a lambda, there are too many goals for a loop to be guessed at each.
bool IsWorthALoop(Split& split) {
  return split.table().context().task != nullptr && split.meter().remaining() >= kLeastStepsForLoop;
}

// Frees what a machine has allocated during its life.
class Scratch {
 public:
  explicit Scratch(Machine& machine) : machine_(machine), mark_(machine.Mark()) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { machine_.Release(mark_); }

 private:
  Machine& machine_;
  Value* mark_;
};

// If `step` leads from `start` to the output on every row, how many rounds that takes in all. Adds
// what the test must give on the way to `cases`, if given.
std::optional<size_t> RoundsToOutputs(Split& split, StateFunctions& functions, const Entry* step,
                                      const Entry& start, size_t most, std::vector<Case>* cases) {
  const Scratch scratch(split.meter().machine());
  size_t total = 0;
  const bool arrives = split.EveryRow([&](size_t row) {
    Value state = start.values[row];
    for (size_t round = 0; round <= most && split.meter().Charge(1); ++round, ++total) {
      const bool is_end = Equal(state, split.output(row));
      if (cases != nullptr) cases->push_back({row, {split.Keep(state)}, Value::Bool(is_end)});
      if (is_end) return true;
      const Value next = functions.Run(step, row, state);
      if (next.failed() || Equal(next, state)) break;
      state = next;
    }
    return false;
  });
  return arrives ? std::optional(total) : std::nullopt;
}

// A loop whose step is `step`, or `other` wherever `guard` is false.
struct Loop {
  const Entry* done;
  const Entry* step;
  const Entry* guard = nullptr;
  const Entry* other = nullptr;
};

// Finds loops from one variable that take a given number of rounds on each row.
class RoundsSearch {
 public:
  RoundsSearch(Split& split, StateFunctions& functions, size_t slot, std::vector<size_t> rounds)
      : split_(split),
        functions_(functions),
        slot_(slot),
        rounds_(std::move(rounds)),
        rows_(split.rows().begin(), split.rows().end()),
        choice_(split.grammar().FindRole("if", split.table().context().variables[slot])) {
    // A row of one round or none says little.
    std::ranges::stable_sort(rows_, {},
                             [&](size_t row) { return std::pair(rounds_[row] < 2, rounds_[row]); });
  }

  // The cheapest few.
  std::vector<Loop> Run() {
    {
      const StepMeter::Allowance allowance(split_.meter(), 0.25);
      TryPlainSteps();
    }
    for (std::vector<Loop>* loops : {&whole_, &partial_}) {
      std::ranges::stable_sort(*loops, {},
                               [](const Loop& loop) { return loop.done->cost + loop.step->cost; });
      if (loops->size() > kMostLoops) loops->erase(loops->begin() + kMostLoops, loops->end());
    }
    for (size_t i = 0; i < partial_.size() && whole_.empty() && choice_ != nullptr; ++i) {
      const StepMeter::Allowance allowance(split_.meter(),
                                           1.0 / static_cast<double>(partial_.size() - i));
      Complete(partial_[i]);
    }
    return std::move(whole_);
  }

  Solution StepOf(const Loop& loop) {
    if (loop.guard == nullptr) return functions_.Of(loop.step);
    return *split_.Call(
        choice_, {functions_.Of(loop.guard), functions_.Of(loop.step), functions_.Of(loop.other)});
  }
  Solution DoneOf(const Loop& loop) { return functions_.Of(loop.done); }
  Solution Start() const { return split_.Of(split_.table().Variable(slot_)); }

  // Whether the loop takes the right number of rounds on that row. `visit` sees each state but the
  // last.
  template <typename Visit>
  bool Follow(const Loop& loop, size_t row, const Visit& visit) {
    const Scratch scratch(split_.meter().machine());
    Value state = split_.table().frame(row)[slot_];
    for (size_t round = 0; round < rounds_[row]; ++round) {
      if (!split_.meter().Charge(1) || !functions_.Gives(false, loop.done, row, state))
        return false;
      visit(round, state);
      const bool is_usual = loop.guard == nullptr || functions_.Gives(true, loop.guard, row, state);
      state = functions_.Run(is_usual ? loop.step : loop.other, row, state);
    }
    return functions_.Gives(true, loop.done, row, state);
  }

 private:
  bool Fits(const Loop& loop, size_t row) {
    return Follow(loop, row, [](size_t, Value) {});
  }
  bool FitsAll(const Loop& loop) {
    return std::ranges::all_of(rows_, [&](size_t row) { return Fits(loop, row); });
  }
  std::span<const size_t> TellingRows() const {
    return std::span(rows_).first(std::min(rows_.size(), kTellingRows));
  }

  void TryPlainSteps() {
    std::vector<const Entry*> tests;
    const auto most = static_cast<size_t>(std::sqrt(split_.meter().remaining()) / 16);
    for (const Entry* test : functions_.tests()) {
      const Scratch scratch(split_.meter().machine());
      const auto is_right_at_first = [&](size_t row) {
        return functions_.Gives(rounds_[row] == 0, test, row, split_.table().frame(row)[slot_]);
      };
      if (tests.size() > most || !split_.meter().Charge(1)) break;
      if (split_.EveryRow(is_right_at_first)) tests.push_back(test);
    }
    for (const Entry* step : functions_.steps()) {
      if (tests.empty() || whole_.size() >= kMostLoops || split_.meter().exhausted()) return;
      for (const size_t row : TellingRows()) TryOn(row, step, tests);
    }
  }

  void TryOn(size_t row, const Entry* step, std::span<const Entry* const> tests) {
    const Scratch scratch(split_.meter().machine());
    Value last = split_.table().frame(row)[slot_];
    for (size_t round = 0; round < rounds_[row] && !last.failed() && split_.meter().Charge(1);
         ++round)
      last = functions_.Run(step, row, last);
    for (const Entry* test : tests) {
      const Loop loop{test, step};
      if (last.failed() || !split_.meter().Charge(1)) return;
      if (!functions_.Gives(true, test, row, last) || !Fits(loop, row)) continue;
      std::vector<Loop>& loops = FitsAll(loop) ? whole_ : partial_;
      // Dearer tests that end the same step at the same place add little.
      if (loops.empty() || loops.back().step != step || loops.back().done != test)
        loops.push_back(loop);
      return;
    }
  }

  // Looks for a guard that holds all along a row that the loop gets right, but not along one that
  // it gets wrong, and for the step to take where it does not hold.
  void Complete(Loop loop) {
    const auto fits = [&](size_t row) { return Fits(loop, row); };
    const auto right = std::ranges::find_if(rows_, fits);
    const auto wrong = std::ranges::find_if_not(rows_, fits);
    if (right == rows_.end() || wrong == rows_.end()) return;
    const auto holds_along = [&](const Entry* guard, size_t row) {
      bool holds = true;
      Follow(loop, row, [&](size_t, Value state) {
        holds = holds && functions_.Gives(true, guard, row, state);
      });
      return holds;
    };
    std::vector<const Entry*> guards;
    for (const Entry* guard : functions_.tests()) {
      if (guards.size() == kMostGuards || split_.meter().exhausted()) break;
      if (holds_along(guard, *right) && !holds_along(guard, *wrong)) guards.push_back(guard);
    }
    // Each guard gets half as many of the steps as the one before it.
    const std::span<const Entry* const> steps = functions_.steps();
    for (size_t turn = 0; turn < steps.size() && !guards.empty() && !split_.meter().exhausted();
         ++turn) {
      for (size_t i = 0; i < guards.size() && turn % (size_t{1} << i) == 0; ++i) {
        loop.guard = guards[i];
        loop.other = steps[turn >> i];
        if (!Fits(loop, *wrong) || !FitsAll(loop)) continue;
        whole_.push_back(loop);
        return;
      }
    }
  }

  Split& split_;
  StateFunctions& functions_;
  size_t slot_;
  // By row.
  std::vector<size_t> rounds_;
  // The most telling first.
  std::vector<size_t> rows_;
  const Production* choice_;
  std::vector<Loop> whole_;
  std::vector<Loop> partial_;
};

// The first instance of `unfold` from the type of a variable to a list of type `list`, or null.
const Production* UnfoldFrom(Split& split, size_t slot, TypeId list) {
  for (const Production* unfold : split.grammar().WithRole("unfold", list)) {
    if (unfold->RoleSlot(3).type == split.table().context().variables[slot]) return unfold;
  }
  return nullptr;
}

// Nothing if the rounds are out of reach, or the same on every row and so no sign of a test.
template <typename Count>
std::optional<std::vector<size_t>> RoundsByRow(Split& split, const Count& count) {
  std::vector<size_t> rounds(split.table().rows());
  for (const size_t row : split.rows()) rounds[row] = count(split.output(row));
  if (!split.EveryRow([&](size_t row) { return rounds[row] <= kMostRounds; }) ||
      split.EveryRow([&](size_t row) { return rounds[row] == rounds[split.rows()[0]]; })) {
    return std::nullopt;
  }
  return rounds;
}

// The `unfold` of a loop that makes the outputs' items in order, or else `backwards`.
std::optional<Solution> SolveItems(Split& split, const Production& unfold, RoundsSearch& search,
                                   const Loop& loop, bool backwards, double fraction) {
  std::vector<Case> cases;
  for (const size_t row : split.rows()) {
    const Value items = split.output(row);
    search.Follow(loop, row, [&](size_t round, Value state) {
      cases.push_back(
          {row, {split.Keep(state)}, items[backwards ? items.size() - 1 - round : round]});
    });
  }
  if (!IsFunction(split, cases, 1, Reach::kEverything)) return std::nullopt;
  const Solution step = search.StepOf(loop);
  const auto item = SolveBody(split, unfold, std::move(cases), loop.done->cost + step.cost,
                              fraction, Reach::kEverything, 1);
  return split.Call(&unfold, {search.DoneOf(loop), item, step, search.Start()});
}

void CountRoundsOnRows(Split& split) {
  const auto rounds =
      RoundsByRow(split, [](Value output) { return static_cast<size_t>(output.AsInt()); });
  if (!rounds) return;
  for (const Production* length : split.grammar().WithRole("length", split.goal().type)) {
    const TypeId list = length->RoleSlot(0).type;
    for (size_t slot = 0; slot < split.table().variable_count() && IsWorthALoop(split); ++slot) {
      const Production* unfold = UnfoldFrom(split, slot, list);
      if (unfold == nullptr || unfold->RoleSlot(1).type != unfold->RoleSlot(3).type) continue;
      StateFunctions functions(split, unfold->RoleSlot(3).type, 0.4);
      RoundsSearch search(split, functions, slot, *rounds);
      for (const Loop& loop : search.Run()) {
        split.Offer(
            split.Call(length, {split.Call(unfold, {search.DoneOf(loop), functions.State(),
                                                    search.StepOf(loop), search.Start()})}));
      }
    }
  }
}

}  // namespace

void InvertUntil(Split& split) {
  if (!IsWorthALoop(split) || split.universe().type(split.goal().type) == Type::Bool()) return;
  std::vector<const Entry*> starts;
  split.solver().Scan(split.goal().type, split.bound(), 2, [&](const Entry& entry) {
    if (entry.production != nullptr && entry.production->arity != 0) return false;
    if (split.NeverFails(entry)) starts.push_back(&entry);
    return starts.size() < kMostStarts;
  });
  if (starts.empty()) return;
  StateFunctions functions(split, split.goal().type, 0.1);
  const size_t most = std::clamp<size_t>(split.meter().remaining() / 4000, 16, kMostRounds);

  // A long way round is likelier to pass the outputs by chance.
  std::vector<std::tuple<double, const Entry*, const Entry*>> loops;
  {
    const StepMeter::Allowance allowance(split.meter(), 0.2);
    for (const Entry* step : functions.steps()) {
      if (loops.size() >= kMostLoops || split.meter().exhausted()) break;
      for (const Entry* start : starts) {
        const auto rounds = RoundsToOutputs(split, functions, step, *start, most, nullptr);
        if (rounds > split.row_count() / 2)
          loops.emplace_back(step->cost + start->cost + std::log2(*rounds), step, start);
      }
    }
  }
  std::ranges::stable_sort(loops, {}, [](const auto& loop) { return std::get<0>(loop); });
  const Production* until = split.Role("until");
  for (size_t rank = 0; rank < loops.size() && !split.meter().exhausted(); ++rank) {
    const auto [score, step, start] = loops[rank];
    std::vector<Case> cases;
    RoundsToOutputs(split, functions, step, *start, most, &cases);
    const auto done =
        SolveBody(split, *until, std::move(cases), step->cost + start->cost, FractionOfRank(rank));
    split.Offer(split.Call(until, {done, functions.Of(step), split.Of(*start)}));
  }
}

void InvertUnfold(Split& split) {
  const auto rounds = RoundsByRow(split, [](Value output) { return output.size(); });
  for (size_t slot = 0; rounds && slot < split.table().variable_count() && IsWorthALoop(split);
       ++slot) {
    const Production* unfold = UnfoldFrom(split, slot, split.goal().type);
    if (unfold == nullptr) continue;
    const StepMeter::Allowance allowance(
        split.meter(), 1.0 / static_cast<double>(split.table().variable_count() - slot));
    StateFunctions functions(split, unfold->RoleSlot(3).type, 0.3);
    RoundsSearch search(split, functions, slot, *rounds);
    size_t rank = 0;
    for (const Loop& loop : search.Run()) {
      const double fraction = FractionOfRank(rank++);
      split.Offer(SolveItems(split, *unfold, search, loop, false, fraction));
      const Production* reverse = split.Role("reverse");
      if (reverse != nullptr && !split.best())
        split.Offer(
            split.Call(reverse, {SolveItems(split, *unfold, search, loop, true, fraction)}));
    }
  }
}

bool GivesCounts(const Task& task) {
  return task.type.result() == Type::Int() &&
         std::ranges::all_of(task.examples, [](const Example& example) {
           return static_cast<uint64_t>(example.output.value().AsInt()) <= kMostRounds;
         });
}

// A table's rows are the examples with the largest outputs, but a loop shows best in the smallest.
void CountRounds(Split& split) {
  constexpr size_t kRowsCounted = 16;
  constexpr int kDearestState = 8;
  if (!IsWorthALoop(split)) return;
  std::vector<const Example*> examples;
  for (const Example& example : split.task().examples) examples.push_back(&example);
  std::ranges::stable_sort(examples, {},
                           [](const Example* example) { return example->output.value().AsInt(); });
  split.meter().Charge(kStepsToStartTable + examples.size());

  Context context = split.table().context();
  context.frames.clear();
  context.hints.clear();
  context.rows = std::min(examples.size(), kRowsCounted);
  // The first few, and then some from all over.
  const size_t first = std::min(context.rows, 2 * kTellingRows);
  for (size_t row = 0; row < context.rows; ++row) {
    const size_t index =
        row < first ? row
                    : first + ((row - first) * (examples.size() - first) / (context.rows - first));
    for (const Datum& input : examples[index]->inputs) context.frames.push_back(input.value());
    context.hints.push_back(examples[index]->output.value());
  }
  Table table(split.grammar(), std::move(context));
  for (const TypeId type : table.context().variables)
    table.Build(type, kDearestState, split.meter());
  Solver solver(table, split.meter());
  const Goal goal{split.goal().type, table.context().hints, table.all_rows()};
  Split smallest(solver, split.rule(), goal, split.bound());
  CountRoundsOnRows(smallest);
  split.meter().Free(table.bytes());
  split.Offer(smallest.best());
}

}  // namespace levin::search
