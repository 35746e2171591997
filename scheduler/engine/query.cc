#include "scheduler/engine/query.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <set>
#include <utility>

#include "bank/scanner.h"
#include "bank/store/store.h"
#include "interpreter/errors.h"
#include "scheduler/engine/bank_state.h"
#include "scheduler/engine/parsed_file.h"
#include "scheduler/engine/problem_table.h"
#include "scheduler/engine/progress.h"

namespace levin {
namespace {

std::shared_ptr<const Snapshot> Load(const Location& location, std::optional<std::string_view> id) {
  auto snapshot = std::make_shared<Snapshot>();
  Rows rows;
  if (const auto store = OpenStore(location)) {
    snapshot->last_event = store->LastEvent();
    rows = store->Read();
  } else if (!location.state.empty()) {
    snapshot->warnings.push_back("nothing has been learnt in " + location.state.string());
  }
  std::optional<Learner> learner;
  if (!rows.learned.empty()) learner.emplace(TakeRecords(rows));

  const Overrides overrides = OverridesOf(rows.run);
  Settings settings;
  bool new_language = false;
  try {
    settings = LoadSettings(location.bank, overrides);
    new_language = learner && settings.language_hash != rows.run.language;
  } catch (const InputError& error) {
    // A daemon carries on with its old settings, so a query must too.
    if (!learner || !is_directory(location.bank)) throw;
    snapshot->warnings.emplace_back(error.what());
    settings = ParseSettings("", overrides);
    settings.scope = learner->scope();
  }
  if (!learner) learner.emplace(BackgroundOf(settings), LearningOptions());
  // Definitions that were edited since the last run count at once, as they will in the next.
  if (new_language) learner->SetBackground(BackgroundOf(settings));

  BankScanner scanner(location.bank, overrides, std::move(settings));
  snapshot->settings = scanner.settings();
  std::vector<ProblemPtr> problems;
  if (!id) {
    scanner.UseCache(
        std::make_unique<ParsedFile>(location.state_directory(), ParsedFile::Access::kRead));
    BankChanges bank = scanner.Scan();
    problems = std::move(bank.updated);
    std::ranges::move(bank.coverage.value_or(Coverage()).Warnings(),
                      std::back_inserter(snapshot->warnings));
  } else {
    std::optional<Problem> problem = FindProblem(location.bank, *id, *snapshot->settings);
    if (!problem) {
      const auto& ids = learner->catalogue()->problem_ids;
      if (const auto named = ids.find(std::string(*id)); named != ids.end())
        problem = FindProblem(location.bank, named->second, *snapshot->settings);
    }
    if (problem) problems.push_back(std::make_shared<Problem>(std::move(*problem)));
  }

  ProblemTable table;
  std::set<TaskKey> keys;
  for (const ProblemPtr& problem : problems) {
    const TaskKey key = problem->task ? *keys.insert(Hash(*problem->task)).first : 0;
    table.Add(problem, key);
    // This judges its stored programs again, or tries those that it had before it was edited.
    if (problem->task && (new_language || !rows.progress.contains(key)))
      learner->AddProblem({problem, &*problem->task}, problem->id, problem->name);
  }
  for (const TaskKey key : keys) {
    const std::shared_ptr<const BestPrograms> best_programs = learner->BestProgramsOf(key);
    const TaskProgress& progress = rows.progress[key];
    table.Update(key, best_programs);
    table.Update(key, progress.spent,
                 !IsOpen(progress, *best_programs, snapshot->settings->sweeps));
  }
  table.Fill(*snapshot);

  snapshot->sweeps = rows.run.sweeps;
  snapshot->catalogue = learner->catalogue();
  snapshot->bits = learner->description_bits();
  if (StateLock::IsHeld(location.state_directory())) {
    snapshot->workers = std::move(rows.run.workers);
    snapshot->paused = rows.run.paused;
    snapshot->idle = rows.run.idle;
  }
  return snapshot;
}

}  // namespace

std::unique_ptr<StoreReader> OpenStore(const Location& location) {
  if (!location.state.empty() && !is_directory(location.state)) {
    throw InputError("--state: there is no directory " + location.state.string());
  }
  return StoreReader::Open(location.state_directory());
}

Overrides OverridesOf(const RunState& run) {
  Overrides overrides;
  if (!run.primitives.empty()) overrides.primitives = run.primitives;
  if (run.memory != 0) overrides.memory = run.memory;
  return overrides;
}

std::shared_ptr<const Snapshot> LoadSnapshot(const Location& location) {
  return Load(location, std::nullopt);
}

std::shared_ptr<const Snapshot> LoadSnapshotOf(const Location& location, std::string_view id) {
  return Load(location, id);
}

std::vector<Event> LoadHistory(const Location& location) {
  const auto store = OpenStore(location);
  return store ? store->EventsSince(0, std::numeric_limits<size_t>::max()) : std::vector<Event>();
}

}  // namespace levin
