#include "scheduler/trial.h"

#include <utility>

#include "interpreter/evaluator.h"

namespace levin {

Trial::Trial(ProblemPtr problem, Term program)
    : problem_(std::move(problem)), program_(std::move(program)) {}

void Trial::RunBriefly() {
  constexpr int64_t kBriefSteps = 20'000;
  if (done()) return;
  Evaluator evaluator(program_, kBriefSteps);
  for (int64_t steps = 0; !done() && steps < kBriefSteps; steps += evaluator.steps()) {
    const Value value = evaluator.Run(problem_->tests[next_].inputs);
    if (value.gave_up()) return;
    Record(value);
  }
}

void Trial::RunNext() {
  // Once it has given up it is overfit whatever follows, and need not loop for long on every test.
  Evaluator evaluator(program_, gave_up_ ? kDefaultStepLimit / 1000 : kDefaultStepLimit);
  Record(evaluator.Run(problem_->tests[next_].inputs));
}

void Trial::Record(Value value) {
  if (value.failed() || !Equal(value, problem_->tests[next_].output.value())) {
    failed_.push_back(next_);
  }
  gave_up_ = gave_up_ || value.gave_up();
  ++next_;
}

void TrialRunner::Add(std::weak_ptr<Trial> trial) {
  const std::lock_guard lock(mutex_);
  line_.push_back(std::move(trial));
  if (!thread_.joinable()) {
    thread_ = std::jthread([this](const std::stop_token& stop) { Work(stop); });
  }
  added_.notify_one();
}

void TrialRunner::Work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (added_.wait(lock, stop, [this] { return !line_.empty(); }) && !stop.stop_requested()) {
    const std::shared_ptr<Trial> trial = line_.front().lock();
    line_.pop_front();
    if (!trial) continue;
    lock.unlock();
    trial->RunNext();
    if (trial->done()) on_done_();
    lock.lock();
    if (!trial->done()) line_.push_back(trial);
  }
}

}  // namespace levin
