#include "scheduler/engine/job_planner.h"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

#include "scheduler/engine/progress.h"
#include "scheduler/judge/verdict.h"

namespace levin {
namespace {

// Enough to be worth a turn, and few enough that requests and the time limit are not kept waiting.
constexpr int kOutcomesPerTurn = 64;
constexpr size_t kVersionsKept = 8;

}  // namespace

JobPlanner::JobPlanner(Learner& learner, Pool& pool, Options options,
                       std::map<TaskKey, TaskProgress> progress, uint32_t sweeps)
    : learner_(learner),
      pool_(pool),
      options_(std::move(options)),
      sweeps_(sweeps),
      version_(learner.version()),
      line_(pool),
      promotions_(learner, pool),
      joint_rounds_(learner, pool, options_.seed, options_.without) {
  for (auto& [key, restored] : progress) {
    dormant_.Add(key, restored.id);
    TaskState& state = tasks_.try_emplace(tasks_.end(), key)->second;
    state.inherited = restored.unfinished;
    state.progress = std::move(restored);
  }
}

void JobPlanner::SetLimits(std::optional<int> sweeps, uint64_t memory) {
  sweep_limit_ = sweeps;
  memory_ = memory;
  for (auto& [key, state] : tasks_) {
    if (state.task) changed_.insert(key);
    Review(key);
  }
}

void JobPlanner::SwitchLanguage(uint64_t from, uint64_t to) {
  promotions_.Cancel();
  highest_level_ = 0;
  if (joint_rounds_.running()) joint_rounds_.TakeUnfinished();
  version_ = learner_.version();
  for (auto& [key, state] : tasks_) {
    line_.Cancel(state.tickets);
    state.inherited.clear();
    Reshelve(state.progress, from, to, learner_.BestProgramsOf(key)->best() != nullptr);
    changed_.insert(key);
    Review(key);
  }
}

void JobPlanner::Replan() {
  if (joint_rounds_.running()) joint_rounds_.TakeUnfinished();
  for (const auto& [ticket, flight] : std::map(line_.flights())) {
    line_.Cancel(tasks_.at(ticket.task).tickets);
    Review(ticket.task);
  }
}

void JobPlanner::Attach(TaskKey key, std::shared_ptr<const Task> task, const std::string& id,
                        int priority) {
  TaskState& state = tasks_[key];
  TaskProgress& progress = state.progress;
  dormant_.Remove(key, progress.id);

  const TaskProgress before = progress;
  progress.id = id;
  std::erase_if(progress.focus, [&](uint32_t index) { return index >= task->examples.size(); });
  const Candidate* best = learner_.BestProgramsOf(key)->best();
  // It may have the program of an earlier version, with no search of its own yet.
  if (best != nullptr && progress.rest_level == 0)
    progress.rest_level = RestLevel(*best, budget::Steps(0));
  if (options_.alone && !learner_.BestProgramsOf(key)->trusted())
    progress.rest_level = budget::kLevels;
  if (progress.version != version_ && learner_.DeservesPass(key, progress.version)) {
    progress.pass_steps = budget::kFirstPassSteps;
  }
  if (progress != before) changed_.insert(key);
  joint_rounds_.Add(key, *task, progress.spent);
  state.task = std::move(task);
  state.claim.priority = priority;
  // One that is solved without ever having been searched is solved now.
  state.is_exact = !before.id.empty() && learner_.BestProgramsOf(key)->exact();
  promotions_.NoteNews();
  Review(key);
}

void JobPlanner::Welcome(TaskKey key) {
  const std::optional<TaskKey> displaced = claims_.Welcome(key);
  Review(key);
  if (displaced && tasks_.contains(*displaced)) Review(*displaced);
}

void JobPlanner::Detach(TaskKey key) {
  TaskState& state = tasks_.at(key);
  line_.Cancel(state.tickets);
  joint_rounds_.Remove(key, *state.task);
  state.task = nullptr;
  promotions_.NoteNews();
  dormant_.Add(key, state.progress.id);
  Review(key);
}

void JobPlanner::Review(TaskKey key) {
  TaskState& state = tasks_.at(key);
  line_.Withdraw(state.tickets);
  if (const auto level = std::exchange(state.open_level, std::nullopt)) --open_tasks_[*level];
  claims_.SetGain(state.claim, 0);
  if (!state.task) return;

  const std::shared_ptr<const BestPrograms> best_programs = learner_.BestProgramsOf(key);
  Spent& spent = state.progress.spent;
  const bool was_exact = std::exchange(state.is_exact, best_programs->exact());
  if (state.is_exact && !was_exact && !spent.first_solved_cpu_seconds) {
    spent.first_solved_cpu_seconds = options_.cpu_seconds();
    changed_.insert(key);
  }
  const Candidate* best = best_programs->best();
  state.claim.doubt = best == nullptr ? 1 : 1 - best->verdict.confidence;
  const uint32_t level = spent.level;
  highest_level_ =
      std::max(highest_level_, std::min<uint32_t>(level, sweep_limit_.value_or(level)));
  if (learner_.IsFrozen(key)) return;
  if (IsOpen(state.progress, *best_programs, sweep_limit_)) {
    state.open_level = level;
    ++open_tasks_[level];
    if (!state.is_exact)
      claims_.SetGain(state.claim,
                      prospects_.Gain(Prospects::GroupsOf(*state.task, *best_programs)));
    const size_t levels_flying = state.tickets.InFlight(Pass::kDeep);
    TaskProgress ahead;
    ahead.spent.level = level + levels_flying;
    ahead.rest_level = state.progress.rest_level;
    const bool overlaps =
        levels_flying == 1 && IsOpen(ahead, *best_programs, sweep_limit_) &&
        budget::Steps(level) >= budget::kSplitSteps / 8 &&
        std::reduce(open_tasks_.begin(), open_tasks_.end()) <= budget::kOverlapTasks;
    const uint64_t steps = budget::Steps(ahead.spent.level);
    if (levels_flying == 0 || overlaps)
      line_.Enqueue(state.tickets, claims_.TicketFor(key, state.claim, Pass::kDeep, steps), steps);
  } else {
    line_.Cancel(state.tickets, Pass::kDeep);
  }

  const uint64_t steps = state.progress.pass_steps;
  if (steps == 0 || state.tickets.InFlight(Pass::kLibrary) > 0) return;
  const uint64_t wait =
      std::min(budget::SaturatingAdd(state.passed, steps), budget::Steps(budget::kLevels)) *
      (state.open_level ? budget::kPassHandicap : budget::kRestingPassHandicap);
  // Otherwise its next level comes first, and will use the new library anyway.
  if (!state.open_level || wait < budget::Steps(level)) {
    line_.Enqueue(state.tickets, claims_.TicketFor(key, state.claim, Pass::kLibrary, wait), steps);
  }
}

void JobPlanner::Plan() {
  while (const auto next = line_.NextToLaunch()) Launch(next->first, next->second);
  if (options_.alone) return;
  promotions_.StartIfDue(line_.NextSteps());
  // With nothing else to do, a round may as well wait for the new library.
  if (!line_.flights().empty() || !promotions_.running())
    joint_rounds_.StartIfDue(line_.NextTicket(), memory_);
}

void JobPlanner::Launch(const Ticket& ticket, uint64_t steps) {
  TaskState& state = tasks_.at(ticket.task);
  std::shared_ptr<Job> job =
      MakeJob(learner_, {ticket, steps, memory_, options_.seed, options_.without}, state.task,
              state.progress);
  job->skipped = FinishedShares(state.inherited, ticket.pass, steps);
  // The shares that it skips did not have the present library.
  const uint64_t version = job->skipped.empty() ? version_ : state.progress.version;
  line_.Launch(state.tickets, std::move(job), version);
  Review(ticket.task);
}

bool JobPlanner::Advance() {
  Plan();
  for (int turn = 0; turn < kOutcomesPerTurn; ++turn) {
    if (!ApplyNext()) return false;
    CountSweeps();
    Plan();
  }
  return true;
}

bool JobPlanner::ApplyNext() {
  if (promotions_.IsNext(line_.NextSteps())) {
    const std::optional<Changes> changes = promotions_.ApplyIfDone(sweeps_);
    if (changes) Spread(*changes);
    return changes.has_value();
  }
  if (joint_rounds_.IsNext(line_.NextTicket())) {
    std::optional<JointRounds::Result> result = joint_rounds_.TakeIfDone();
    if (result) Apply(std::move(*result));
    return result.has_value();
  }
  if (line_.flights().empty()) return false;
  const Ticket ticket = line_.flights().begin()->first;
  std::optional<Outcome> outcome = pool_.Collect(ticket);
  if (outcome) Apply(ticket, std::move(*outcome));
  return outcome.has_value();
}

void JobPlanner::NoteBarrenShares() {
  for (const auto& [ticket, flight] : line_.flights()) {
    if (NoteShares(tasks_.at(ticket.task).progress.unfinished, ticket.pass, flight.steps,
                   pool_.BarrenShares(ticket))) {
      changed_.insert(ticket.task);
    }
  }
}

std::optional<TaskKey> JobPlanner::Drain() {
  assert(pool_.stopped());
  if (const auto changes = promotions_.ApplyIfDone(sweeps_)) options_.on_changes(*changes);
  promotions_.Cancel();
  if (joint_rounds_.running()) Apply(joint_rounds_.TakeUnfinished());
  std::optional<TaskKey> too_long;
  while (!line_.flights().empty()) {
    const auto [ticket, flight] = *line_.flights().begin();
    Outcome outcome = pool_.Remove(ticket);
    if (!too_long && outcome.stopped && outcome.steps / 4 > steps_this_run_ &&
        FitPartsToRun(tasks_.at(ticket.task).progress, flight.steps, outcome)) {
      too_long = ticket.task;
    }
    Apply(ticket, std::move(outcome));
    CountSweeps();
  }
  return too_long;
}

void JobPlanner::Apply(const Ticket& ticket, Outcome outcome) {
  const TaskKey key = ticket.task;
  TaskState& state = tasks_.at(key);
  const JobLine::Flight flight = line_.Land(state.tickets, ticket);
  TaskProgress& progress = state.progress;
  Charge(key, outcome.steps, outcome.cpu_seconds);
  steps_this_run_ = budget::SaturatingAdd(steps_this_run_, outcome.steps);
  promotions_.NoteSteps(outcome.steps);
  AddCounts(outcome.rules, rule_counts_);

  const bool refocused = AddFocus(progress.focus, outcome.counterexamples);
  const Prospects::Groups groups = Prospects::GroupsOf(*state.task, *learner_.BestProgramsOf(key));
  const bool was_convincing = learner_.BestProgramsOf(key)->convincing();
  const Changes changes = Absorb(key, std::move(outcome.found), *flight.prices, flight.steps);
  const bool improved = !changes.improved.empty();
  joint_rounds_.NoteJob(*state.task, outcome.steps,
                        !was_convincing && learner_.BestProgramsOf(key)->convincing());
  if (outcome.stopped) {
    NoteShares(progress.unfinished, ticket.pass, flight.steps, outcome.finished);
  } else {
    if (ticket.pass == Pass::kDeep && !state.is_exact) {
      prospects_.Record(groups, budget::LevelOf(flight.steps),
                        learner_.BestProgramsOf(key)->exact());
    }
    progress.spent.searched_bits =
        std::max(progress.spent.searched_bits, outcome.searched_bits.value_or(0));
    RecordSearch(key, ticket.pass, flight);
    // An overlapping level was planned without what this one has taught.
    if (ticket.pass == Pass::kDeep && (refocused || improved))
      line_.Cancel(state.tickets, Pass::kDeep);
  }
  Review(key);
  Spread(changes);
}

void JobPlanner::Apply(JointRounds::Result result) {
  const Outcome& outcome = result.outcome;
  std::vector<std::vector<Candidate>> found(result.members.size());
  for (auto& [member, candidate] : result.outcome.found_for)
    found[member].push_back(std::move(candidate));
  steps_this_run_ = budget::SaturatingAdd(steps_this_run_, outcome.steps);
  promotions_.NoteSteps(outcome.steps);
  size_t solved = 0;
  for (size_t member = 0; member < found.size(); ++member) {
    const TaskKey key = result.members[member];
    const auto state = tasks_.find(key);
    if (state == tasks_.end() || !state->second.task) continue;
    Charge(key, outcome.steps / found.size(),
           outcome.cpu_seconds / static_cast<double>(found.size()));
    const bool was_convincing = learner_.BestProgramsOf(key)->convincing();
    const Changes changes = Absorb(key, std::move(found[member]), *result.prices,
                                   budget::Steps(state->second.progress.spent.level) / 2);
    if (changes.tasks.empty()) continue;
    if (!was_convincing && learner_.BestProgramsOf(key)->convincing()) ++solved;
    Spread(changes);
  }
  joint_rounds_.NoteSolved(solved);
  // The next round should build on this one.
  if (solved > 0) promotions_.NoteSweep();
}

void JobPlanner::Charge(TaskKey key, uint64_t steps, double cpu_seconds) {
  Spent& spent = tasks_.at(key).progress.spent;
  spent.steps = budget::SaturatingAdd(spent.steps, steps);
  spent.cpu_seconds += cpu_seconds;
  changed_.insert(key);
}

Changes JobPlanner::Absorb(TaskKey key, std::vector<Candidate> found, const PriceList& prices,
                           uint64_t steps) {
  Changes changes = learner_.Absorb(key, std::move(found), prices, sweeps_ + 1);
  if (!changes.improved.empty())
    tasks_.at(key).progress.rest_level = RestLevel(*learner_.BestProgramsOf(key)->best(), steps);
  if (!changes.tasks.empty()) promotions_.NoteNews();
  return changes;
}

uint32_t JobPlanner::RestLevel(const Candidate& best, uint64_t steps) const {
  if (options_.hasty) return budget::LevelOf(StepsToSettleInHaste(best.verdict, steps)) + 1;
  if (options_.alone && !best.verdict.convincing()) return budget::kLevels;
  return budget::LevelOf(StepsToSettle(best.verdict, steps)) + 1;
}

void JobPlanner::RecordSearch(TaskKey key, Pass pass, const JobLine::Flight& flight) {
  TaskState& state = tasks_.at(key);
  TaskProgress& progress = state.progress;
  NoteEnd(progress.unfinished, pass, flight.steps);
  NoteEnd(state.inherited, pass, flight.steps);
  if (pass == Pass::kDeep) {
    // Runs may have grown longer, so parts are given the chance to.
    progress.part_steps = flight.resumed ? 2 * progress.part_steps : 0;
    // While draining, the level before this one may not have been finished.
    if (flight.steps == budget::Steps(progress.spent.level)) ++progress.spent.level;
    state.passed = 0;
    if (flight.version >= progress.version) progress.pass_steps = 0;
  } else {
    state.passed = budget::SaturatingAdd(state.passed, flight.steps);
    progress.pass_steps = NextPassSteps(flight.steps, progress, *learner_.BestProgramsOf(key),
                                        std::reduce(open_tasks_.begin(), open_tasks_.end()) > 0);
  }
  progress.version = std::max(progress.version, flight.version);
  if (learner_.BestProgramsOf(key)->convincing()) progress.pass_steps = 0;
  if (progress.version != version_ && learner_.DeservesPass(key, progress.version)) {
    progress.pass_steps = budget::kFirstPassSteps;
  }
}

void JobPlanner::Spread(const Changes& changes) {
  for (const TaskKey key : changes.tasks) {
    if (tasks_.contains(key)) Review(key);
  }
  options_.on_changes(changes);
  if (learner_.version() != version_) OnNewLibrary();
}

void JobPlanner::OnNewLibrary() {
  version_ = learner_.version();
  for (const Ticket& ticket : line_.Replaceable()) {
    line_.Cancel(tasks_.at(ticket.task).tickets, ticket.pass, ticket.wait);
    Review(ticket.task);
  }
  for (auto& [key, state] : tasks_) {
    if (!state.task || !learner_.DeservesPass(key, state.progress.version)) continue;
    state.progress.pass_steps = budget::kFirstPassSteps;
    Review(key);
  }
}

// Any outcome can end a sweep, by solving the last task that it was waiting for.
void JobPlanner::CountSweeps() {
  const auto* lowest = std::ranges::find_if(open_tasks_, [](size_t count) { return count > 0; });
  const uint32_t done = lowest == open_tasks_.end() ? highest_level_ : lowest - open_tasks_.begin();
  while (sweeps_ < done) {
    ++sweeps_;
    promotions_.NoteSweep();
    options_.on_sweep();
  }
}

// A file's last few contents keep their answers and effort, in case one is put back.
std::vector<TaskKey> JobPlanner::DropOldVersions(const std::string& id) {
  std::vector<TaskKey> dropped = dormant_.Of(id);
  dropped.resize(dropped.size() - std::min(dropped.size(), kVersionsKept));
  for (const TaskKey key : dropped) {
    Erase(key);
    Spread(learner_.RemoveTask(key));
  }
  return dropped;
}

void JobPlanner::Erase(TaskKey key) {
  const auto state = tasks_.find(key);
  if (state == tasks_.end()) return;
  assert(!state->second.task);
  dormant_.Remove(key, state->second.progress.id);
  tasks_.erase(state);
  changed_.insert(key);
}

std::map<TaskKey, TaskProgress> JobPlanner::TakeChanged() {
  std::map<TaskKey, TaskProgress> changed;
  for (const TaskKey key : std::exchange(changed_, {})) {
    const auto state = tasks_.find(key);
    changed.emplace_hint(changed.end(), key,
                         state == tasks_.end() ? TaskProgress() : state->second.progress);
  }
  return changed;
}

}  // namespace levin
