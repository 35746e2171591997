#include "scheduler/engine/problem_table.h"

#include <cassert>
#include <utility>

#include "scheduler/work/budget.h"

namespace levin {
namespace {

Status StatusOf(const ProblemView& view) {
  if (!view.problem->task) return Status::kInvalid;
  if (view.program() == nullptr) return Status::kUnsolved;
  if (!view.best_programs->exact()) return Status::kApproximate;
  if (view.testing) return view.presumed == Status::kInvalid ? Status::kUnsolved : view.presumed;
  return view.failed_tests.empty() ? Status::kSolved : Status::kOverfit;
}

}  // namespace

void ProblemTable::Add(ProblemPtr problem, TaskKey key, Status presumed) {
  assert(Find(problem->id) == nullptr);
  auto view = std::make_shared<ProblemView>();
  view->problem = std::move(problem);
  view->key = key;
  view->presumed = presumed;
  view->best_programs = NoPrograms();
  Member member{view, {}};
  if (view->problem->task) {
    Twins& twins = tasks_[key];
    member.place = twins.ids.insert(twins.ids.end(), view->id());
    ++twins.priorities[view->problem->priority];
    view->spent = twins.spent;
    view->resting = twins.resting;
    SetBestPrograms(*view, twins.best_programs);
  }
  view->status = StatusOf(*view);
  ++counts_[static_cast<size_t>(view->status)];
  footprint_ += FootprintOf(*view->problem);
  problems_.emplace_hint(problems_.end(), view->id(), std::move(member));
}

void ProblemTable::Expect(TaskKey key, std::shared_ptr<const BestPrograms> best_programs,
                          const Spent& spent, bool resting) {
  Twins& twins = tasks_[key];
  twins.best_programs = std::move(best_programs);
  twins.spent = spent;
  twins.resting = resting;
}

void ProblemTable::Remove(const std::string& id) {
  assert(Find(id) != nullptr);
  const Member member = problems_.extract(id).mapped();
  const ProblemView& view = *member.view;
  --counts_[static_cast<size_t>(view.status)];
  footprint_ -= FootprintOf(*view.problem);
  if (!view.problem->task) return;
  test_runs_.erase(view.id());
  Twins& twins = tasks_.at(view.key);
  twins.ids.erase(member.place);
  const int priority = view.problem->priority;
  if (--twins.priorities[priority] == 0) twins.priorities.erase(priority);
  if (twins.ids.empty()) tasks_.erase(view.key);
}

const ProblemView* ProblemTable::Find(const std::string& id) const {
  const auto found = problems_.find(id);
  return found == problems_.end() ? nullptr : found->second.view.get();
}

const std::list<std::string>& ProblemTable::IdsOf(TaskKey key) const {
  static const std::list<std::string> none;
  const auto found = tasks_.find(key);
  return found == tasks_.end() ? none : found->second.ids;
}

void ProblemTable::Change(const std::string& id, absl::FunctionRef<void(ProblemView&)> change) {
  std::shared_ptr<const ProblemView>& view = problems_.at(id).view;
  auto changed = std::make_shared<ProblemView>(*view);
  change(*changed);
  changed->status = StatusOf(*changed);
  --counts_[static_cast<size_t>(view->status)];
  ++counts_[static_cast<size_t>(changed->status)];
  view = std::move(changed);
}

void ProblemTable::SetBestPrograms(ProblemView& view,
                                   const std::shared_ptr<const BestPrograms>& best_programs) {
  const Candidate* best = best_programs->best();
  const bool is_same =
      best != nullptr && view.program() != nullptr && *view.program() == best->program;
  if (view.program() != nullptr) view.presumed = best == nullptr ? Status::kUnsolved : view.status;
  view.best_programs = best_programs;
  if (is_same) return;
  test_runs_.erase(view.id());
  view.testing = false;
  if (best == nullptr) {
    view.failed_tests.clear();
    return;
  }
  const auto run = std::make_shared<TestRun>(view.problem, best->program);
  run->RunBriefly();
  while (!runner_ && !run->done()) run->RunNext();
  if (run->done()) {
    view.failed_tests = run->failed();
  } else if (runner_) {
    view.testing = true;
    runner_->Add(test_runs_[view.id()] = run);
  }
}

void ProblemTable::Update(TaskKey key, const std::shared_ptr<const BestPrograms>& best_programs) {
  const auto task = tasks_.find(key);
  if (task == tasks_.end() || task->second.best_programs == best_programs) return;
  task->second.best_programs = best_programs;
  for (const std::string& id : task->second.ids) {
    Change(id, [&](ProblemView& view) { SetBestPrograms(view, best_programs); });
  }
}

void ProblemTable::Update(TaskKey key, const Spent& spent, bool resting) {
  const auto task = tasks_.find(key);
  if (task == tasks_.end()) return;
  Twins& twins = task->second;
  if (twins.spent == spent && twins.resting == resting) return;
  twins.spent = spent;
  twins.resting = resting;
  for (const std::string& id : twins.ids) {
    Change(id, [&](ProblemView& view) {
      view.spent = spent;
      view.resting = resting;
    });
  }
}

std::vector<std::string> ProblemTable::TakeTested() {
  std::vector<std::string> ids;
  for (const auto& [id, run] : test_runs_) {
    if (run->done()) ids.push_back(id);
  }
  for (const std::string& id : ids) {
    Change(id, [&](ProblemView& view) {
      view.failed_tests = test_runs_.extract(id).mapped()->failed();
      view.testing = false;
    });
  }
  return ids;
}

void ProblemTable::Fill(Snapshot& snapshot) const {
  snapshot.counts = counts_;
  snapshot.footprint = footprint_;
  snapshot.problems.reserve(problems_.size());
  for (const auto& [id, member] : problems_) snapshot.problems.push_back(member.view);
  for (const auto& [key, task] : tasks_) {
    snapshot.steps = budget::SaturatingAdd(snapshot.steps, task.spent.steps);
    snapshot.cpu_seconds += task.spent.cpu_seconds;
  }
}

}  // namespace levin
