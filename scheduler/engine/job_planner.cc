#include "scheduler/engine/job_planner.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "interpreter/hash.h"
#include "scheduler/judge/verdict.h"

namespace levin {
namespace {

// Enough to be worth a turn, and few enough that requests and the time limit are not kept waiting.
constexpr int kOutcomesPerTurn = 64;
constexpr size_t kVersionsKept = 8;

// Returns whether any of `counterexamples` was new.
bool AddFocus(std::vector<uint32_t>& focus, const std::vector<uint32_t>& counterexamples) {
  bool added = false;
  for (const uint32_t example : counterexamples) {
    if (std::ranges::find(focus, example) != focus.end()) continue;
    if (focus.size() == budget::kMaxFocus) focus.erase(focus.begin());
    focus.push_back(example);
    added = true;
  }
  return added;
}

// A task that rests has no next level to wait for. So its passes grow to the size of its last, and
// beyond that for as long as the bank is being searched anyway.
uint64_t NextPassSteps(uint64_t steps, const TaskProgress& progress,
                       const BestPrograms& best_programs, bool bank_is_open) {
  if (best_programs.convincing()) return 0;
  uint64_t most = budget::LastPassSteps(progress.spent.level);
  if (best_programs.exact() && progress.spent.level >= progress.rest_level) {
    most = budget::Steps(bank_is_open ? budget::kLevels : progress.rest_level);
  }
  return steps <= most / budget::kPassGrowth ? steps * budget::kPassGrowth : 0;
}

void Reshelve(TaskProgress& progress, uint64_t from, uint64_t to, bool has_program) {
  std::vector<Shelved>& shelf = progress.shelved;
  const uint32_t level = std::exchange(progress.spent.level, 0);
  if (level > 0) shelf.push_back({from, level, progress.rest_level});
  progress.pass_steps = 0;
  if (const auto old = std::ranges::find(shelf, to, &Shelved::language); old != shelf.end()) {
    // A program that was lost meanwhile must be found again.
    if (has_program || old->rest_level == 0) progress.spent.level = old->level;
    progress.rest_level = std::max(progress.rest_level, old->rest_level);
    shelf.erase(old);
  }
  if (!has_program) progress.rest_level = 0;
  std::ranges::stable_sort(shelf, std::greater(), &Shelved::level);
  if (shelf.size() > budget::kMaxShelved) shelf.pop_back();
}

}  // namespace

bool IsOpen(const TaskProgress& progress, const BestPrograms& best_programs,
            std::optional<int> sweeps) {
  const uint32_t level = progress.spent.level;
  if (level >= std::min<uint32_t>(budget::kLevels, sweeps.value_or(budget::kLevels))) return false;
  return !best_programs.exact() || level < progress.rest_level;
}

JobPlanner::JobPlanner(Learner& learner, Pool& pool, Options options,
                       std::map<TaskKey, TaskProgress> progress, uint32_t sweeps)
    : learner_(learner),
      pool_(pool),
      options_(std::move(options)),
      sweeps_(sweeps),
      version_(learner.version()) {
  for (auto& [key, restored] : progress) {
    dormant_.emplace(restored.id, key);
    tasks_[key].progress = std::move(restored);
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
  promotion_ = nullptr;
  pool_.SetPromotion(nullptr);
  may_promote_ = true;
  version_ = learner_.version();
  for (auto& [key, state] : tasks_) {
    Cancel(state);
    Reshelve(state.progress, from, to, learner_.BestProgramsOf(key)->best() != nullptr);
    changed_.insert(key);
    Review(key);
  }
}

void JobPlanner::Attach(TaskKey key, std::shared_ptr<const Task> task, const std::string& id) {
  TaskState& state = tasks_[key];
  TaskProgress& progress = state.progress;
  const auto [first, last] = dormant_.equal_range(progress.id);
  const auto dormant = std::find_if(first, last, [&](auto& one) { return one.second == key; });
  if (dormant != last) dormant_.erase(dormant);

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
  state.task = std::move(task);
  may_promote_ = true;
  Review(key);
}

void JobPlanner::Detach(TaskKey key) {
  TaskState& state = tasks_.at(key);
  Cancel(state);
  state.task = nullptr;
  may_promote_ = true;
  dormant_.emplace(state.progress.id, key);
  Review(key);
}

void JobPlanner::Review(TaskKey key) {
  TaskState& state = tasks_.at(key);
  for (const Ticket& ticket : std::exchange(state.waiting, {})) waiting_.erase(ticket);
  if (const auto level = std::exchange(state.open_level, std::nullopt)) --open_tasks_[*level];
  if (!state.task) return;

  const std::shared_ptr<const BestPrograms> best_programs = learner_.BestProgramsOf(key);
  const uint32_t level = state.progress.spent.level;
  if (IsOpen(state.progress, *best_programs, sweep_limit_)) {
    state.open_level = level;
    ++open_tasks_[level];
    const auto levels_flying = std::ranges::count(state.flying, Pass::kDeep, &Ticket::pass);
    TaskProgress ahead = state.progress;
    ahead.spent.level += levels_flying;
    const bool overlaps =
        levels_flying == 1 && IsOpen(ahead, *best_programs, sweep_limit_) &&
        budget::Steps(level) >= budget::kSplitSteps / 8 &&
        std::reduce(open_tasks_.begin(), open_tasks_.end()) <= budget::kOverlapTasks;
    const uint64_t steps = budget::Steps(ahead.spent.level);
    if (levels_flying == 0 || overlaps) Enqueue(state, {steps, Pass::kDeep, key}, steps);
  } else {
    Cancel(state, Pass::kDeep);
  }

  const uint64_t steps = state.progress.pass_steps;
  if (steps == 0 || std::ranges::count(state.flying, Pass::kLibrary, &Ticket::pass) > 0) return;
  const uint64_t wait =
      std::min(budget::SaturatingAdd(state.passed, steps), budget::Steps(budget::kLevels)) *
      (state.open_level ? budget::kPassHandicap : budget::kRestingPassHandicap);
  // Otherwise its next level comes first, and will use the new library anyway.
  if (!state.open_level || wait < budget::Steps(level)) {
    Enqueue(state, {wait, Pass::kLibrary, key}, steps);
  }
}

void JobPlanner::Enqueue(TaskState& state, const Ticket& ticket, uint64_t steps) {
  state.waiting.push_back(ticket);
  waiting_.emplace(ticket, steps);
}

void JobPlanner::Plan() {
  while (!waiting_.empty()) {
    const auto [ticket, steps] = *waiting_.begin();
    const size_t ahead = std::distance(flights_.begin(), flights_.lower_bound(ticket));
    if (ahead >= budget::Window(steps)) break;
    Launch(ticket, steps);
  }
  ConsiderPromotion();
}

void JobPlanner::Launch(const Ticket& ticket, uint64_t steps) {
  TaskState& state = tasks_.at(ticket.task);
  const std::shared_ptr<const BestPrograms> best_programs = learner_.BestProgramsOf(ticket.task);
  auto job = std::make_shared<Job>(Job{ticket, steps, state.task, {}, learner_.prices(), memory_});
  job->ends_when_trusted = !best_programs->trusted();
  for (Pricing& pricing : learner_.Pricings(ticket.task, steps, ticket.pass)) {
    Effort effort;
    effort.steps = static_cast<uint64_t>(static_cast<double>(steps) * pricing.fraction);
    effort.table_bytes = budget::TableBytes(effort.steps, memory_);
    effort.seed = Mix(Mix(Mix(options_.seed, ticket.task), steps), job->searches.size());
    effort.rules = options_.rules;
    if (best_programs->best() != nullptr) effort.best_bits = best_programs->best()->verdict.bits;
    effort.focus = state.progress.focus;
    job->searches.push_back({std::move(pricing.vocabulary), std::move(effort)});
  }
  pool_.Add(std::move(job));
  flights_[ticket] = {steps, version_, learner_.prices()};
  state.flying.push_back(ticket);
  Review(ticket.task);
}

JobPlanner::Flight JobPlanner::Land(const Ticket& ticket) {
  std::erase(tasks_.at(ticket.task).flying, ticket);
  return flights_.extract(ticket).mapped();
}

void JobPlanner::Cancel(TaskState& state, std::optional<Pass> pass, uint64_t from_wait) {
  for (const Ticket& ticket : std::vector(state.flying)) {
    if (ticket.pass != pass.value_or(ticket.pass) || ticket.wait < from_wait) continue;
    Land(ticket);
    pool_.Remove(ticket);
  }
}

bool JobPlanner::Advance() {
  Plan();
  for (int turn = 0; turn < kOutcomesPerTurn; ++turn) {
    if (!ApplyNext()) return false;
    Plan();
  }
  return true;
}

bool JobPlanner::ApplyNext() {
  const auto next = flights_.begin();
  if (promotion_ &&
      (next == flights_.end() || steps_since_promotion_ + next->second.steps > promotion_steps_)) {
    if (!pool_.IsPromotionDone()) return false;
    ApplyPromotion();
    return true;
  }
  if (next == flights_.end()) return false;
  const Ticket ticket = next->first;
  std::optional<Outcome> outcome = pool_.Collect(ticket);
  if (outcome) Apply(ticket, std::move(*outcome));
  return outcome.has_value();
}

void JobPlanner::Drain() {
  if (promotion_ && pool_.IsPromotionDone()) {
    options_.on_changes(learner_.Apply(*promotion_, sweeps_));
  }
  promotion_ = nullptr;
  while (!flights_.empty()) {
    const Ticket ticket = flights_.begin()->first;
    Apply(ticket, pool_.Remove(ticket));
  }
}

void JobPlanner::Apply(const Ticket& ticket, Outcome outcome) {
  const TaskKey key = ticket.task;
  const Flight flight = Land(ticket);
  TaskState& state = tasks_.at(key);
  TaskProgress& progress = state.progress;
  progress.spent.steps = budget::SaturatingAdd(progress.spent.steps, outcome.steps);
  progress.spent.cpu_seconds += outcome.cpu_seconds;
  steps_since_promotion_ = budget::SaturatingAdd(steps_since_promotion_, outcome.steps);
  changed_.insert(key);

  const bool refocused = AddFocus(progress.focus, outcome.counterexamples);
  const Changes changes =
      learner_.Absorb(key, std::move(outcome.found), *flight.prices, sweeps_ + 1);
  const bool improved = !changes.improved.empty();
  if (improved)
    progress.rest_level = RestLevel(*learner_.BestProgramsOf(key)->best(), flight.steps);
  if (!changes.tasks.empty()) may_promote_ = true;
  if (!outcome.stopped) {
    RecordSearch(key, ticket.pass, flight);
    // An overlapping level was planned without what this one has taught.
    if (ticket.pass == Pass::kDeep && (refocused || improved)) Cancel(state, Pass::kDeep);
  }
  Review(key);
  Spread(changes);
  if (!outcome.stopped && ticket.pass == Pass::kDeep) CountSweeps(progress.spent.level);
}

uint32_t JobPlanner::RestLevel(const Candidate& best, uint64_t steps) const {
  if (options_.alone && !best.verdict.trusted) return budget::kLevels;
  return budget::LevelOf(StepsToSettle(best.verdict, steps)) + 1;
}

void JobPlanner::RecordSearch(TaskKey key, Pass pass, const Flight& flight) {
  TaskState& state = tasks_.at(key);
  TaskProgress& progress = state.progress;
  if (pass == Pass::kDeep) {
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
  std::vector<Ticket> outdated;
  size_t position = 0;
  for (const auto& [ticket, flight] : flights_) {
    if (++position > budget::kJobsKept && flight.steps < budget::kReplanSteps) {
      outdated.push_back(ticket);
    }
  }
  for (const Ticket& ticket : outdated) {
    Cancel(tasks_.at(ticket.task), ticket.pass, ticket.wait);
    Review(ticket.task);
  }
  for (auto& [key, state] : tasks_) {
    if (!state.task || !learner_.DeservesPass(key, state.progress.version)) continue;
    state.progress.pass_steps = budget::kFirstPassSteps;
    Review(key);
  }
}

void JobPlanner::CountSweeps(uint32_t level_reached) {
  const auto* lowest = std::ranges::find_if(open_tasks_, [](size_t count) { return count > 0; });
  const uint32_t done = lowest == open_tasks_.end() ? level_reached : lowest - open_tasks_.begin();
  while (sweeps_ < done) {
    ++sweeps_;
    sweep_ended_ = true;
    options_.on_sweep();
  }
}

// A file's last few contents keep their answers and effort, in case one is put back.
void JobPlanner::DropOldVersions(const std::string& id) {
  while (dormant_.count(id) > kVersionsKept) {
    const TaskKey oldest = dormant_.extract(dormant_.lower_bound(id)).mapped();
    tasks_.at(oldest).progress = {};
    changed_.insert(oldest);
    Spread(learner_.RemoveTask(oldest));
  }
}

void JobPlanner::ConsiderPromotion() {
  if (promotion_ || !may_promote_ || options_.alone) return;
  const uint64_t cost = budget::PromotionSteps(learner_.program_count());
  const bool due = sweep_ended_ || flights_.empty() ||
                   budget::SaturatingAdd(steps_since_promotion_, flights_.begin()->second.steps) >=
                       cost * budget::kPromotionInterval;
  if (!due) return;
  sweep_ended_ = false;
  may_promote_ = false;
  promotion_ = learner_.PlanPromotion();
  if (!promotion_) return;
  steps_since_promotion_ = 0;
  promotion_steps_ = cost;
  pool_.SetPromotion(promotion_);
}

void JobPlanner::ApplyPromotion() {
  const std::shared_ptr<Promotion> promotion = std::exchange(promotion_, nullptr);
  pool_.SetPromotion(nullptr);
  may_promote_ = true;
  Spread(learner_.Apply(*promotion, sweeps_));
}

std::map<TaskKey, TaskProgress> JobPlanner::TakeChanged() {
  std::map<TaskKey, TaskProgress> changed;
  for (const TaskKey key : std::exchange(changed_, {})) {
    changed.emplace_hint(changed.end(), key, tasks_.at(key).progress);
  }
  return changed;
}

}  // namespace levin
