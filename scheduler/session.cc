#include "scheduler/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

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

Session::Session(const EngineOptions& options, Pool& pool, std::function<void()> wake, Rows stored,
                 uint64_t last_event, const BankChanges& bank, const std::vector<Record>& imported)
    : settings_(bank.settings),
      learner_(BackgroundOf(*settings_), options.learning, TakeRecords(stored)),
      roster_(std::move(wake)),
      chronicle_(last_event, std::move(stored.announcements),
                 [this](Event& event) {
                   event.sweep = agenda_.sweeps();
                   event.solved = roster_.count(Status::kSolved);
                   event.bits = learner_.description_bits();
                 }),
      agenda_(learner_, pool,
              {.seed = options.seed,
               .rules = options.rules,
               .alone = options.mode == EngineOptions::Mode::kSolve,
               .on_changes = [this](const Changes& changes) { Report(changes); },
               .on_sweep = [this] { chronicle_.Add("sweep"); }},
              std::move(stored.progress), stored.run.sweeps),
      coverage_(bank.coverage.value_or(Coverage())) {
  agenda_.SetLimits(settings_->sweeps, settings_->memory);
  if (stored.run.language != settings_->language_hash) {
    agenda_.SwitchLanguage(stored.run.language, settings_->language_hash);
  }
  if (!imported.empty()) agenda_.Spread(learner_.Import(imported));
  ReplaceProblems(bank);
  if (!coverage_.complete()) return;
  chronicle_.ForgetUnless([&](const std::string& id) { return roster_.Find(id) != nullptr; });
}

void Session::Apply(const BankChanges& changes) {
  settings_error_ = changes.settings_error.value_or(settings_error_);
  coverage_ = changes.coverage.value_or(coverage_);
  if (changes.settings) SetSettings(changes.settings);
  ReplaceProblems(changes);
  bank_changed_ = true;
  if (new_events() > 0) idle_ = false;
}

void Session::SetSettings(std::shared_ptr<const Settings> settings) {
  const uint64_t old_language = std::exchange(settings_, std::move(settings))->language_hash;
  if (old_language != settings_->language_hash) {
    const Changes changes = learner_.SetBackground(BackgroundOf(*settings_));
    agenda_.SwitchLanguage(old_language, settings_->language_hash);
    agenda_.Spread(changes);
  }
  agenda_.SetLimits(settings_->sweeps, settings_->memory);
}

void Session::ReplaceProblems(const BankChanges& changes) {
  // Whether each task that is touched had a problem before. One that still has, as after a rename
  // or an edit of the tests, is searched on without a break.
  std::map<TaskKey, bool> was_attached;
  const auto remove = [&](const std::string& id) {
    const ProblemView* view = roster_.Find(id);
    if (view == nullptr) return;
    if (view->problem->task) was_attached.emplace(view->key, true);
    roster_.Remove(id);
  };
  for (const std::string& id : changes.removed) {
    remove(id);
    chronicle_.Forget(id);
  }
  std::map<TaskKey, std::vector<ProblemPtr>> arrivals;
  for (const ProblemPtr& problem : changes.updated) {
    remove(problem->id);
    const TaskKey key = problem->task ? Hash(*problem->task) : 0;
    if (problem->task) {
      was_attached.emplace(key, !roster_.IdsOf(key).empty());
      arrivals[key].push_back(problem);
    }
    roster_.Add(problem, key, chronicle_.LastStatus(*problem));
  }

  // In order of content, so that ids and file order change nothing.
  for (const auto& [key, attached] : was_attached) {
    if (roster_.IdsOf(key).empty()) {
      if (attached) agenda_.Detach(key);
      continue;
    }
    const ProblemPtr problem = roster_.Find(roster_.IdsOf(key).front())->problem;
    const std::shared_ptr<const Task> task(problem, &*problem->task);
    // The name given last comes first. Twins that did not change have given theirs already.
    for (const ProblemPtr& twin : std::views::reverse(arrivals[key])) {
      if (twin != problem) learner_.AddTask(task, twin->name);
    }
    learner_.AddTask(task, problem->name);
    agenda_.Attach(key, task, problem->id);
    roster_.Update(key, learner_.StandingOf(key));
    roster_.Update(key, agenda_.progress(key).spent, agenda_.IsResting(key));
  }
  for (const ProblemPtr& problem : changes.updated) chronicle_.Announce(*roster_.Find(problem->id));
}

void Session::Report(const Changes& changes) {
  for (const TaskKey key : changes.tasks) {
    const auto& ids = roster_.IdsOf(key);
    if (ids.empty()) continue;
    roster_.Update(key, learner_.StandingOf(key));
    roster_.Update(key, agenda_.progress(key).spent, agenda_.IsResting(key));
    const bool improved = std::ranges::find(changes.improved, key) != changes.improved.end();
    for (const std::string& id : ids) {
      const ProblemView& view = *roster_.Find(id);
      if (!chronicle_.Announce(view) && improved && view.status != Status::kUnsolved) {
        chronicle_.Add("improved", id);
      }
    }
  }
  for (const uint64_t entry : changes.promoted) chronicle_.Add("promoted", NameOf(entry));
  for (const uint64_t entry : changes.retired) chronicle_.Add("retired", NameOf(entry));
}

void Session::ReportTested() {
  for (const std::string& id : roster_.TakeTested()) {
    chronicle_.Announce(*roster_.Find(id));
    bank_changed_ = true;
  }
}

std::string Session::NameOf(uint64_t entry) const {
  return learner_.catalogue()->library.Find(entry)->name();
}

bool Session::Advance() {
  const bool more = agenda_.Advance();
  ReportTested();
  const bool idle = agenda_.idle() && roster_.testing() == 0 && !coverage_.loading();
  if (idle && !idle_) chronicle_.Add("idle");
  idle_ = idle;
  return more;
}

void Session::Drain() {
  agenda_.Drain();
  ReportTested();
  drained_ = true;
}

std::vector<std::string> Session::Warnings() const {
  std::vector<std::string> warnings = coverage_.Warnings();
  if (!settings_error_.empty()) {
    warnings.push_back(settings_error_ + "; the old settings stay in force");
  }
  if (drained_ && coverage_.loading()) {
    warnings.push_back(
        fmt::format("the run ended with {} of the bank's files unread", coverage_.unread));
  }
  if (drained_ && roster_.testing() > 0) {
    warnings.emplace_back("the run ended with tests unfinished; `levin status` runs them all");
  }
  return warnings;
}

Session::Batch Session::TakeBatch() {
  bank_changed_ = false;
  Batch batch;
  Rows& rows = batch.rows;
  rows.run.sweeps = agenda_.sweeps();
  rows.run.language = settings_->language_hash;
  rows.run.idle = idle_;
  for (Record& record : learner_.TakeRecords()) {
    rows.learned[std::move(record.key)] = std::move(record.value);
  }
  rows.progress = agenda_.TakeChanged();
  for (const auto& [key, progress] : rows.progress) {
    roster_.Update(key, progress.spent, agenda_.IsResting(key));
  }
  rows.announcements = chronicle_.TakeAnnouncements();
  batch.events = chronicle_.TakeEvents();

  batch.snapshot = std::make_shared<Snapshot>();
  Snapshot& snapshot = *batch.snapshot;
  roster_.Fill(snapshot);
  snapshot.sweeps = agenda_.sweeps();
  snapshot.catalogue = learner_.catalogue();
  snapshot.settings = settings_;
  snapshot.bits = learner_.description_bits();
  snapshot.last_event = chronicle_.last_event();
  snapshot.idle = idle_;
  if (!coverage_.missing) snapshot.directory = coverage_.directory;
  snapshot.warnings = Warnings();
  return batch;
}

}  // namespace levin
