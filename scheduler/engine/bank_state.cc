#include "scheduler/engine/bank_state.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "interpreter/errors.h"

namespace levin {

std::vector<Record> TakeRecords(Rows& rows) {
  std::vector<Record> records;
  records.reserve(rows.learned.size());
  for (auto& [key, value] : rows.learned) records.push_back({key, std::move(value)});
  rows.learned.clear();
  return records;
}

Background BackgroundOf(const Settings& settings) {
  Background background;
  background.vocabulary = settings.vocabulary;
  for (const Definition& definition : settings.definitions) {
    background.definitions.push_back({definition.name, definition.function});
  }
  return background;
}

BankState::BankState(const EngineOptions& options, Pool& pool, std::function<void()> wake,
                     Rows stored, uint64_t last_event, const BankChanges& bank,
                     const std::vector<Record>& imported)
    : pool_(pool),
      earlier_cpu_seconds_(stored.run.cpu_seconds),
      settings_(bank.settings),
      learner_(BackgroundOf(*settings_), options.learning, TakeRecords(stored)),
      problems_(std::move(wake)),
      event_log_(last_event, std::move(stored.announcements),
                 [this](Event& event) {
                   event.sweep = planner_.sweeps();
                   event.solved = problems_.count(Status::kSolved);
                   event.bits = learner_.description_bits();
                   event.cpu_seconds = CpuSeconds();
                 }),
      planner_(learner_, pool,
               {.seed = options.seed,
                .without = options.without,
                .alone = options.mode == EngineOptions::Mode::kSolve,
                .hasty = options.hasty,
                .on_changes = [this](const Changes& changes) { Report(changes); },
                .on_sweep = [this] { event_log_.Add("sweep"); },
                .cpu_seconds = [this] { return CpuSeconds(); }},
               std::move(stored.progress), stored.run.sweeps),
      coverage_(bank.coverage.value_or(Coverage())) {
  planner_.SetLimits(settings_->sweeps, settings_->memory);
  if (stored.run.language != settings_->language_hash) {
    planner_.SwitchLanguage(stored.run.language, settings_->language_hash);
  }
  if (!imported.empty()) planner_.Spread(learner_.Import(imported));
  ReplaceProblems(bank, /*welcome=*/false);
  for (const TaskKey key : planner_.dormant().All())
    remnants_.Set(key, *learner_.BestProgramsOf(key));
  if (!coverage_.complete()) return;
  event_log_.ForgetUnless([&](const std::string& id) { return problems_.Find(id) != nullptr; });
}

void BankState::Apply(const BankChanges& changes) {
  settings_error_ = changes.settings_error.value_or(settings_error_);
  coverage_ = changes.coverage.value_or(coverage_);
  if (changes.settings) SetSettings(changes.settings);
  ReplaceProblems(changes, changes.updated.size() <= budget::kNewcomers);
  bank_changed_ = true;
  if (new_events() > 0) idle_ = false;
}

bool BankState::Decide(const Decision& decision) {
  bank_changed_ = true;
  const ProblemView* view = FindProblem(decision.word);
  switch (decision.kind) {
    case Decision::Kind::kPin:
      if (view == nullptr) return false;
      if (!view->problem->task) throw InputError(view->problem->error);
      learner_.Pin(view->id(), view->key);
      return true;
    case Decision::Kind::kUnpin:
      return learner_.Unpin(view == nullptr ? decision.word : view->id()) || view != nullptr;
    case Decision::Kind::kRename:
      planner_.Spread(learner_.Rename(decision.word, decision.new_name));
      return true;
    case Decision::Kind::kForget:
      break;
  }
  return Forget(decision.word);
}

const ProblemView* BankState::FindProblem(const std::string& word) const {
  const ProblemView* view = problems_.Find(word);
  return view != nullptr ? view : problems_.Find(learner_.catalogue()->IdOf(word));
}

bool BankState::Forget(const std::string& word) {
  Erasure erasure = learner_.Forget(word, planner_.dormant().Of(word));
  const bool known = !erasure.ids.empty() || !erasure.names.empty();
  erasure.ids.insert(word);
  for (const std::string& id : erasure.ids) {
    for (const TaskKey key : planner_.dormant().Of(id)) erasure.tasks.insert(key);
  }
  for (const TaskKey key : erasure.tasks) {
    planner_.Erase(key);
    remnants_.Erase(key);
  }
  erasure.ids.merge(erasure.names);
  for (const std::string& id : erasure.ids) {
    if (problems_.Find(id) != nullptr) continue;
    event_log_.Forget(id);
    forgotten_.push_back(id);
  }
  planner_.Spread(erasure.changes);
  // The jobs in hand could bring back what they were offered.
  if (known) planner_.Replan();
  return known;
}

void BankState::SetSettings(std::shared_ptr<const Settings> settings) {
  const uint64_t old_language = std::exchange(settings_, std::move(settings))->language_hash;
  if (old_language != settings_->language_hash) {
    const Changes changes = learner_.SetBackground(BackgroundOf(*settings_));
    planner_.SwitchLanguage(old_language, settings_->language_hash);
    planner_.Spread(changes);
  }
  planner_.SetLimits(settings_->sweeps, settings_->memory);
}

void BankState::ReplaceProblems(const BankChanges& changes, bool welcome) {
  // Whether each task that is touched had a problem before. One that still has, as after a rename
  // or an edit of the tests, is searched on without a break.
  std::map<TaskKey, bool> was_attached;
  const auto remove = [&](const std::string& id) {
    const ProblemView* view = problems_.Find(id);
    if (view == nullptr) return;
    if (view->problem->task) {
      was_attached.emplace(view->key, true);
      learner_.RemoveProblem(view->key, id);
    }
    problems_.Remove(id);
  };
  for (const std::string& id : changes.removed) {
    remove(id);
    event_log_.Forget(id);
  }
  std::map<TaskKey, std::vector<ProblemPtr>> arrivals;
  for (const ProblemPtr& problem : changes.updated) {
    remove(problem->id);
    const TaskKey key = problem->task ? Hash(*problem->task) : 0;
    if (problem->task) {
      was_attached.emplace(key, !problems_.IdsOf(key).empty());
      arrivals[key].push_back(problem);
    }
    problems_.Add(problem, key, event_log_.LastStatus(*problem));
  }

  // In order of content, so that ids and file order change nothing.
  for (const auto& [key, attached] : was_attached) {
    if (!problems_.IdsOf(key).empty()) {
      Attach(key, arrivals[key]);
      if (welcome && !attached) planner_.Welcome(key);
    } else if (attached) {
      planner_.Detach(key);
      remnants_.Set(key, *learner_.BestProgramsOf(key));
    }
  }
  for (const ProblemPtr& problem : changes.updated) {
    event_log_.Announce(*problems_.Find(problem->id));
    for (const TaskKey key : planner_.DropOldVersions(problem->id)) remnants_.Erase(key);
  }
}

void BankState::Attach(TaskKey key, const std::vector<ProblemPtr>& arrivals) {
  const ProblemPtr first = problems_.Find(problems_.IdsOf(key).front())->problem;
  const std::shared_ptr<const Task> task(first, &*first->task);
  for (const ProblemPtr& twin : arrivals) learner_.AddProblem(task, twin->id, twin->name);
  planner_.Attach(key, task, first->id, problems_.PriorityOf(key));
  remnants_.Erase(key);
  problems_.Update(key, learner_.BestProgramsOf(key));
  problems_.Update(key, planner_.progress(key).spent, planner_.IsResting(key));
}

void BankState::Report(const Changes& changes) {
  for (const TaskKey key : changes.tasks) {
    const auto& ids = problems_.IdsOf(key);
    if (ids.empty()) continue;
    problems_.Update(key, learner_.BestProgramsOf(key));
    problems_.Update(key, planner_.progress(key).spent, planner_.IsResting(key));
    const bool improved = std::ranges::find(changes.improved, key) != changes.improved.end();
    for (const std::string& id : ids) {
      const ProblemView& view = *problems_.Find(id);
      if (!event_log_.Announce(view) && improved && view.status != Status::kUnsolved) {
        event_log_.Add("improved", id);
      }
    }
  }
  for (const uint64_t entry : changes.promoted) event_log_.Add("promoted", NameOf(entry));
  for (const uint64_t entry : changes.retired) event_log_.Add("retired", NameOf(entry));
}

void BankState::ReportTested() {
  for (const std::string& id : problems_.TakeTested()) {
    event_log_.Announce(*problems_.Find(id));
    bank_changed_ = true;
  }
}

std::string BankState::NameOf(uint64_t entry) const {
  return learner_.catalogue()->library.Find(entry)->name();
}

bool BankState::Advance() {
  const bool more = planner_.Advance();
  ReportTested();
  const bool idle = planner_.idle() && problems_.testing() == 0 && !coverage_.loading();
  if (idle && !idle_) event_log_.Add("idle");
  idle_ = idle;
  return more;
}

void BankState::Drain() {
  if (const auto task = planner_.Drain()) too_long_ = planner_.progress(*task).id;
  ReportTested();
  drained_ = true;
}

std::vector<std::string> BankState::Warnings() const {
  std::vector<std::string> warnings = coverage_.Warnings();
  if (!settings_error_.empty()) {
    warnings.push_back(settings_error_ + "; the old settings stay in force");
  }
  if (drained_ && coverage_.loading()) {
    warnings.push_back(
        fmt::format("the run ended with {} of the bank's files unread", coverage_.unread));
  }
  if (too_long_) {
    warnings.push_back(fmt::format(
        "the run was short for the attempt on {}; the next will take it in smaller parts",
        *too_long_));
  }
  if (drained_ && problems_.testing() > 0) {
    warnings.emplace_back("the run ended with tests unfinished; `levin status` runs them all");
  }
  return warnings;
}

BankState::Batch BankState::TakeBatch() {
  bank_changed_ = false;
  Batch batch;
  Rows& rows = batch.rows;
  rows.run.sweeps = planner_.sweeps();
  rows.run.language = settings_->language_hash;
  rows.run.idle = idle_;
  rows.run.cpu_seconds = CpuSeconds();
  rows.forgotten = std::exchange(forgotten_, {});
  for (Record& record : learner_.TakeRecords()) {
    rows.learned[std::move(record.key)] = std::move(record.value);
  }
  rows.progress = planner_.TakeChanged();
  for (const auto& [key, progress] : rows.progress) {
    if (!progress.id.empty()) problems_.Update(key, progress.spent, planner_.IsResting(key));
  }
  rows.announcements = event_log_.TakeAnnouncements();
  batch.events = event_log_.TakeEvents();

  batch.snapshot = std::make_shared<Snapshot>();
  Snapshot& snapshot = *batch.snapshot;
  problems_.Fill(snapshot);
  snapshot.footprint = bank_bytes();
  snapshot.sweeps = planner_.sweeps();
  snapshot.rules = planner_.rule_counts();
  snapshot.catalogue = learner_.catalogue();
  snapshot.settings = settings_;
  snapshot.bits = learner_.description_bits();
  snapshot.last_event = event_log_.last_event();
  snapshot.idle = idle_;
  if (!coverage_.missing) snapshot.directory = coverage_.directory;
  snapshot.warnings = Warnings();
  return batch;
}

}  // namespace levin
