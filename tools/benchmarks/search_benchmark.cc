// How fast one core searches: whole attempts with `core` on tasks that have no short program.
#include <benchmark/benchmark.h>

#include <memory>

#include "config/settings.h"
#include "interpreter/hash.h"
#include "scheduler/search/attempt.h"

namespace levin {
namespace {

Datum RandomList(Random& random) {
  std::vector<Datum> items(2 + random.Below(7));
  for (Datum& item : items) item = Datum::Int(static_cast<int64_t>(random.Below(16)));
  return Datum::Sequence(items);
}

// Ten examples from a list to unrelated numbers.
std::shared_ptr<const Task> HopelessTask(Type result) {
  auto task = std::make_shared<Task>();
  task->type = Type::Function({Type::List(Type::Int())}, result);
  Random random(1);
  for (int i = 0; i < 10; ++i) {
    Datum input = RandomList(random);
    Datum output =
        result.is_list() ? RandomList(random) : Datum::Int(static_cast<int64_t>(random.Below(100)));
    task->examples.push_back({{std::move(input)}, std::move(output)});
  }
  return task;
}

// The argument is the number of doublings in the budget.
void WholeAttempt(benchmark::State& state, Type result) {
  const auto task = HopelessTask(result);
  const auto vocabulary = std::make_shared<const Vocabulary>(ParseSettings("").vocabulary);
  Effort effort;
  effort.steps = uint64_t{1} << state.range(0);
  double candidates = 0;
  double steps = 0;
  while (state.KeepRunning()) {
    const Findings findings = Attempt(task, vocabulary, effort).Run([] { return true; });
    candidates += static_cast<double>(findings.candidates);
    steps += static_cast<double>(findings.steps);
  }
  state.counters["candidates"] = {candidates, benchmark::Counter::kIsRate};
  state.counters["steps"] = {steps, benchmark::Counter::kIsRate};
}

BENCHMARK_CAPTURE(WholeAttempt, to_list, Type::List(Type::Int()))
    ->DenseRange(22, 30, 4)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(WholeAttempt, to_int, Type::Int())
    ->DenseRange(22, 30, 4)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace levin
