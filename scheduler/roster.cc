#include "scheduler/roster.h"

#include <utility>

#include "interpreter/evaluator.h"
#include "scheduler/budget.h"

namespace levin {
namespace {

std::vector<uint32_t> FailedTests(const Term& program, const std::vector<Example>& tests) {
  std::vector<uint32_t> failed;
  if (tests.empty()) return failed;
  auto evaluator = std::make_unique<Evaluator>(program);
  for (uint32_t index = 0; index < tests.size(); ++index) {
    const Value value = evaluator->Run(tests[index].inputs);
    if (!value.failed() && Datum(value) == tests[index].output) continue;
    failed.push_back(index);
    // It is overfit whatever follows, so it may not hold up the engine by looping on every test.
    if (value.gave_up()) evaluator = std::make_unique<Evaluator>(program, kDefaultStepLimit / 1000);
  }
  return failed;
}

uint64_t BytesOf(const Problem& problem) {
  return budget::ProblemBytes(problem.tests.size() +
                              (problem.task ? problem.task->examples.size() : 0));
}

Status StatusOf(const ProblemView& view) {
  if (!view.problem->task) return Status::kInvalid;
  if (view.program() == nullptr) return Status::kUnsolved;
  if (!view.standing->exact()) return Status::kApproximate;
  return view.failed_tests.empty() ? Status::kSolved : Status::kOverfit;
}

}  // namespace

void Roster::Add(ProblemPtr problem, TaskKey key) {
  static const auto empty = std::make_shared<const Standing>();
  auto view = std::make_shared<ProblemView>();
  view->problem = std::move(problem);
  view->key = key;
  view->standing = empty;
  view->status = StatusOf(*view);
  ++counts_[static_cast<size_t>(view->status)];
  bytes_ += BytesOf(*view->problem);
  if (view->problem->task) tasks_[key].ids.push_back(view->id());
  problems_.emplace_hint(problems_.end(), view->id(), view);
}

void Roster::Remove(const std::string& id) {
  const std::shared_ptr<const ProblemView> view = problems_.extract(id).mapped();
  --counts_[static_cast<size_t>(view->status)];
  bytes_ -= BytesOf(*view->problem);
  if (!view->problem->task) return;
  std::vector<std::string>& ids = tasks_.at(view->key).ids;
  std::erase(ids, view->id());
  if (ids.empty()) tasks_.erase(view->key);
}

const ProblemView* Roster::Find(const std::string& id) const {
  const auto found = problems_.find(id);
  return found == problems_.end() ? nullptr : found->second.get();
}

std::span<const std::string> Roster::IdsOf(TaskKey key) const {
  const auto found = tasks_.find(key);
  return found == tasks_.end() ? std::span<const std::string>() : found->second.ids;
}

void Roster::Change(TaskKey key, const std::function<void(ProblemView&)>& change) {
  for (const std::string& id : IdsOf(key)) {
    std::shared_ptr<const ProblemView>& view = problems_.at(id);
    auto changed = std::make_shared<ProblemView>(*view);
    change(*changed);
    changed->status = StatusOf(*changed);
    --counts_[static_cast<size_t>(view->status)];
    ++counts_[static_cast<size_t>(changed->status)];
    view = std::move(changed);
  }
}

void Roster::Update(TaskKey key, const std::shared_ptr<const Standing>& standing) {
  Change(key, [&](ProblemView& view) {
    const Candidate* best = standing->best();
    if (best == nullptr) {
      view.failed_tests.clear();
    } else if (view.program() == nullptr || *view.program() != best->program) {
      view.failed_tests = FailedTests(best->program, view.problem->tests);
    }
    view.standing = standing;
  });
}

void Roster::Update(TaskKey key, const Spent& spent, bool resting) {
  Change(key, [&](ProblemView& view) {
    view.spent = spent;
    view.resting = resting;
  });
  if (const auto task = tasks_.find(key); task != tasks_.end()) task->second.spent = spent;
}

void Roster::Fill(Snapshot& snapshot) const {
  snapshot.counts = counts_;
  snapshot.problems.reserve(problems_.size());
  for (const auto& [id, view] : problems_) snapshot.problems.push_back(view);
  for (const auto& [key, task] : tasks_) {
    snapshot.steps = budget::SaturatingAdd(snapshot.steps, task.spent.steps);
    snapshot.cpu_seconds += task.spent.cpu_seconds;
  }
}

}  // namespace levin
