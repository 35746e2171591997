#include "scheduler/engine/query.h"

#include <algorithm>
#include <future>
#include <iterator>
#include <limits>
#include <span>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "bank/scanner.h"
#include "bank/store/store.h"
#include "interpreter/errors.h"
#include "scheduler/engine/bank_state.h"
#include "scheduler/engine/parsed_file.h"
#include "scheduler/engine/problem_table.h"
#include "scheduler/engine/progress.h"

namespace levin {
namespace {

// What a store knows.
struct Known {
  explicit Known(const StoreReader* store) {
    if (store == nullptr) return;
    last_event = store->LastEvent();
    Rows rows = store->Read();
    run = std::move(rows.run);
    progress.reserve(rows.progress.size());
    for (auto& [key, row] : rows.progress) progress.emplace(key, std::move(row));
    if (!rows.learned.empty()) learner.emplace(TakeRecords(rows));
  }

  uint64_t last_event = 0;
  RunState run;
  absl::flat_hash_map<TaskKey, TaskProgress> progress;
  std::optional<Learner> learner;
};

std::vector<ProblemPtr> ReadAll(const Location& location, BankScanner scanner, Snapshot& snapshot) {
  scanner.UseCache(
      std::make_unique<ParsedFile>(location.state_directory(), ParsedFile::Access::kRead));
  BankChanges bank = scanner.Scan();
  std::ranges::move(bank.coverage.value_or(Coverage()).Warnings(),
                    std::back_inserter(snapshot.warnings));
  return std::move(bank.updated);
}

std::vector<ProblemPtr> ReadOne(const Location& location, std::string_view word,
                                const Settings& settings, const Learner& learner) {
  std::optional<Problem> problem = FindProblem(location.bank, word, settings);
  if (!problem) problem = FindProblem(location.bank, learner.catalogue()->IdOf(word), settings);
  if (!problem) return {};
  return {std::make_shared<Problem>(std::move(*problem))};
}

// With `rejudge`, stored programs are judged again.
void ListProblems(std::span<const ProblemPtr> problems, Known& known, bool rejudge,
                  Snapshot& snapshot) {
  std::vector<TaskKey> keys;
  keys.reserve(problems.size());
  for (const ProblemPtr& problem : problems) {
    const TaskKey key = keys.emplace_back(problem->task ? Hash(*problem->task) : 0);
    // A new task tries the programs that its problem had before it was edited.
    if (problem->task && (rejudge || !known.progress.contains(key)))
      known.learner->AddProblem({problem, &*problem->task}, problem->id, problem->name);
  }
  ProblemTable table;
  for (size_t i = 0; i < problems.size(); ++i) {
    if (problems[i]->task) {
      const std::shared_ptr<const BestPrograms> best_programs =
          known.learner->BestProgramsOf(keys[i]);
      const TaskProgress& progress = known.progress[keys[i]];
      table.Expect(keys[i], best_programs, progress.spent,
                   !IsOpen(progress, *best_programs, snapshot.settings->sweeps));
    }
    table.Add(problems[i], keys[i]);
  }
  table.Fill(snapshot);
}

std::shared_ptr<const Snapshot> Load(const Location& location, std::optional<std::string_view> id) {
  auto snapshot = std::make_shared<Snapshot>();
  const std::unique_ptr<StoreReader> store = OpenStore(location);
  if (!store && !location.state.empty()) {
    snapshot->warnings.push_back("nothing has been learnt in " + location.state.string());
  }
  const Overrides overrides = store ? OverridesOf(store->LastRun()) : Overrides();
  // The store is read while the files are.
  const std::shared_future<std::unique_ptr<Known>> reading =
      std::async(std::launch::async, [&] { return std::make_unique<Known>(store.get()); });

  Settings settings;
  bool are_current = true;
  try {
    settings = LoadSettings(location.bank, overrides);
  } catch (const InputError& error) {
    // A daemon carries on with its old settings, so a query must too.
    if (!reading.get()->learner || !is_directory(location.bank)) throw;
    snapshot->warnings.emplace_back(error.what());
    settings = ParseSettings("", overrides);
    settings.scope = reading.get()->learner->scope();
    are_current = false;
  }
  BankScanner scanner(location.bank, overrides, std::move(settings));
  snapshot->settings = scanner.settings();
  std::vector<ProblemPtr> problems;
  if (!id) problems = ReadAll(location, std::move(scanner), *snapshot);

  Known& known = *reading.get();
  std::optional<Learner>& learner = known.learner;
  const bool new_language =
      learner && are_current && snapshot->settings->language_hash != known.run.language;
  if (!learner) learner.emplace(BackgroundOf(*snapshot->settings), LearningOptions());
  // Definitions that were edited since the last run count at once, as they will in the next.
  if (new_language) learner->SetBackground(BackgroundOf(*snapshot->settings));
  if (id) problems = ReadOne(location, *id, *snapshot->settings, *learner);
  ListProblems(problems, known, new_language, *snapshot);

  snapshot->last_event = known.last_event;
  snapshot->sweeps = known.run.sweeps;
  snapshot->catalogue = learner->catalogue();
  snapshot->bits = learner->description_bits();
  if (StateLock::IsHeld(location.state_directory())) {
    snapshot->workers = std::move(known.run.workers);
    snapshot->paused = known.run.paused;
    snapshot->idle = known.run.idle;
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
