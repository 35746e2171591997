#include "scheduler/engine/test_run.h"

#include <cassert>
#include <utility>

#include "interpreter/evaluator.h"

namespace levin {

TestRun::TestRun(ProblemPtr problem, Term program)
    : problem_(std::move(problem)), program_(std::move(program)) {}

void TestRun::RunBriefly() {
  constexpr int64_t kBriefSteps = 20'000;
  if (done()) return;
  Evaluator evaluator(program_, kBriefSteps);
  for (int64_t steps = 0; !done() && steps < kBriefSteps; steps += evaluator.steps()) {
    const Value value = evaluator.Run(problem_->tests[next_].inputs);
    if (value.gave_up()) return;
    Record(value);
  }
}

void TestRun::RunNext() {
  assert(!done());
  // Once it has given up it is overfit whatever follows, and need not loop for long on every test.
  Evaluator evaluator(program_, gave_up_ ? kDefaultStepLimit / 1000 : kDefaultStepLimit);
  Record(evaluator.Run(problem_->tests[next_].inputs));
}

void TestRun::Record(Value value) {
  if (value.failed() || !Equal(value, problem_->tests[next_].output.value())) {
    failed_.push_back(next_);
  }
  gave_up_ = gave_up_ || value.gave_up();
  ++next_;
}

void TestRunner::Add(std::weak_ptr<TestRun> run) {
  const std::lock_guard lock(mutex_);
  line_.push_back(std::move(run));
  if (!thread_.joinable()) {
    thread_ = std::jthread([this](const std::stop_token& stop) { Work(stop); });
  }
  added_.notify_one();
}

void TestRunner::Work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (added_.wait(lock, stop, [this] { return !line_.empty(); }) && !stop.stop_requested()) {
    const std::shared_ptr<TestRun> run = line_.front().lock();
    line_.pop_front();
    if (!run) continue;
    lock.unlock();
    run->RunNext();
    if (run->done()) on_done_();
    lock.lock();
    if (!run->done()) line_.push_back(run);
  }
}

}  // namespace levin
