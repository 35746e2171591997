#include "scheduler/engine/joint_rounds.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <ranges>

#include "interpreter/hash.h"
#include "scheduler/learning/groups.h"
#include "scheduler/search/joint/shortlist.h"
#include "scheduler/work/budget.h"

namespace levin {
namespace {

// Fewer tasks than this are served as well by searching each with the library.
constexpr size_t kFewestTasks = 12;
constexpr size_t kMostMembers = 8192;
constexpr uint64_t kBytesPerMember = uint64_t{1} << 14;

// Steps together for each step alone: before either has solved anything, and at the least and most.
constexpr double kOpeningRate = 1.0 / 4;
constexpr double kLeastRate = 1.0 / 16;
constexpr double kMostRate = 16;
constexpr double kMostSharingRate = 8;
constexpr double kMatureSteps = 1 << 20;
constexpr double kLeastRoundSteps = 1 << 24;
// A round is this part of what the run has spent. So the library has many chances to build on
// itself, and no round outlasts a run.
constexpr double kRoundFraction = 1.0 / 8;
constexpr double kLeastStepsPerTask = 1 << 17;
// What the yields keep of their past at each round.
constexpr double kMemory = 0.7;

}  // namespace

double JointRounds::Family::LeastRate() const {
  // Where tasks share their inputs, a step together does the work of one alone for each of them.
  // So does one on a task that has kin, and about as many again build on its solution.
  // That counts once they have had the first few doublings, in which rules solve the easy ones.
  const double maturity = std::min(1.0, spent / (kMatureSteps * static_cast<double>(tasks.size())));
  const double served = std::max<double>(commonest, 2 * kinship.value_or(1));
  return std::clamp(maturity * (std::sqrt(served) - 2), kLeastRate, kMostSharingRate);
}

double JointRounds::Family::Arrears() const {
  return (alone_before * LeastRate()) - (spent_before - alone_before) - repaid;
}

double JointRounds::Family::Rate() const {
  const double least = LeastRate();
  if (together.steps == 0) return std::max(kOpeningRate, least);
  const double ratio =
      ((together.solved + kOpeningRate) / together.steps) / ((alone.solved + 1) / alone.steps);
  return std::clamp(ratio, least, kMostRate);
}

uint64_t JointRounds::Family::RoundSteps() const {
  const double least =
      kLeastStepsPerTask * static_cast<double>(std::min(tasks.size(), kMostMembers));
  const double steps =
      std::max({least, kLeastRoundSteps, (spent - spent_before) * kRoundFraction}) *
      std::min(Rate(), 1.0);
  return std::max(static_cast<uint64_t>(std::min(steps, 0x1p60)), budget::kSplitSteps);
}

void JointRounds::Family::CountSharer(const Task& task, int change) {
  uint64_t hash = 0;
  for (const Datum& input : task.examples.front().inputs) hash = Mix(hash, Hash(input.value()));
  const auto count = first_inputs.try_emplace(hash).first;
  if (count->second == commonest) commonest += change;
  count->second += change;
  if (count->second == 0) first_inputs.erase(count);
}

void JointRounds::Add(TaskKey key, const Task& task, const Spent& spent) {
  if (!CanJoinGroup(task)) return;
  Family& family = families_[task.type.hash()];
  if (!family.tasks.insert(key).second) return;
  family.spent += static_cast<double>(spent.steps);
  family.spent_before += static_cast<double>(spent.steps);
  family.alone_before +=
      static_cast<double>(std::min(spent.steps, budget::Steps(spent.level) - budget::kFirstSteps));
  family.CountSharer(task, 1);
}

void JointRounds::Remove(TaskKey key, const Task& task) {
  if (!CanJoinGroup(task)) return;
  Family& family = families_.at(task.type.hash());
  family.tasks.erase(key);
  family.CountSharer(task, -1);
}

void JointRounds::NoteJob(const Task& task, uint64_t steps, bool solved) {
  if (round_) round_->steps_beside -= std::min(round_->steps_beside, steps);
  if (!CanJoinGroup(task)) return;
  const uint64_t type = task.type.hash();
  Family& family = families_.at(type);
  if (family.tasks.size() < kFewestTasks) return;
  family.spent += static_cast<double>(steps);
  family.alone.steps += static_cast<double>(steps);
  family.alone.solved += solved ? 1 : 0;
  family.credit += static_cast<double>(steps) * family.Rate();
  if (family.credit >= static_cast<double>(family.RoundSteps()) &&
      std::ranges::count(due_, type) == 0)
    due_.push_back(type);
}

void JointRounds::NoteSolved(size_t count) {
  families_.at(last_type_).together.solved += static_cast<double>(count);
}

void JointRounds::StartIfDue(const Ticket* next, uint64_t memory) {
  while (!round_ && !due_.empty()) {
    const uint64_t type = due_.front();
    due_.erase(due_.begin());
    Start(type, families_.at(type), next, memory);
  }
  if (next != nullptr) CatchUp(*next, memory);
  // Before the bank comes to rest, what was learnt last is tried on the tasks that are in doubt.
  for (auto& [type, family] : families_) {
    if (round_ || next != nullptr) return;
    if (family.alone.steps > 0 && family.version != learner_.version())
      Start(type, family, next, memory);
  }
}

// A level may outlast the run, so these rounds wait for none.
void JointRounds::CatchUp(const Ticket& next, uint64_t memory) {
  for (auto& [type, family] : families_) {
    if (round_) return;
    if (family.alone_before == 0 || family.tasks.size() < kFewestTasks) continue;
    if (!family.kinship) family.kinship = Kinship(learner_.knowledge(), family.tasks);
    const uint64_t steps = family.RoundSteps();
    if (family.Arrears() < static_cast<double>(steps)) continue;
    family.repaid += static_cast<double>(steps);
    family.credit += static_cast<double>(steps);
    const Ticket first{std::min(next.wait / budget::kInterruptRatio, steps), Pass::kJoint, type};
    Start(type, family, &first, memory);
    if (round_) round_->steps_beside = 0;
  }
}

void JointRounds::Start(uint64_t type, Family& family, const Ticket* next, uint64_t memory) {
  Effort effort;
  effort.steps = family.RoundSteps();
  effort.table_bytes = budget::TableBytes(effort.steps, memory);
  effort.seed = Mix(Mix(seed_, type), static_cast<uint64_t>(family.spent));
  effort.without = without_;
  family.credit = std::max(0.0, family.credit - static_cast<double>(effort.steps));
  family.version = learner_.version();
  family.kinship = Kinship(learner_.knowledge(), family.tasks);

  // Where there are too many, each round takes another run of them.
  const size_t most = std::min<size_t>(kMostMembers, effort.table_bytes / kBytesPerMember);
  std::vector<TaskKey> keys;
  const auto first = family.tasks.lower_bound(effort.seed);
  for (const auto& part : {std::ranges::subrange(first, family.tasks.end()),
                           std::ranges::subrange(family.tasks.begin(), first)}) {
    for (const TaskKey key : part) {
      if (keys.size() < most && IsWorthJointSearch(learner_.knowledge(), key)) keys.push_back(key);
    }
  }
  if (keys.empty()) return;

  auto job = std::make_shared<Job>();
  job->ticket = {next == nullptr ? effort.steps : std::max(next->wait, budget::kFirstSteps),
                 Pass::kJoint, type};
  job->steps = effort.steps;
  job->group =
      std::make_shared<const Group>(GroupOf(learner_.knowledge(), learner_.options(), keys));
  job->searches = {
      {std::make_shared<const Vocabulary>(learner_.knowledge().PlainVocabulary()), effort}};
  job->prices = learner_.prices();
  job->memory = memory;
  round_ = {job->ticket, effort.steps / 16, {std::move(keys), job->prices, {}}};
  pool_.Add(std::move(job));
}

bool JointRounds::IsNext(const Ticket* next) const {
  if (!round_) return false;
  // While one thread prepares it, the rest have other work. Far cheaper jobs never wait for it.
  return next == nullptr ||
         (round_->steps_beside == 0 && next->wait > round_->ticket.wait / budget::kInterruptRatio);
}

std::optional<JointRounds::Result> JointRounds::TakeIfDone() {
  std::optional<Outcome> outcome = pool_.Collect(round_->ticket);
  return outcome ? std::optional(Finish(std::move(*outcome))) : std::nullopt;
}

JointRounds::Result JointRounds::TakeUnfinished() {
  assert(running());
  return Finish(pool_.Remove(round_->ticket));
}

JointRounds::Result JointRounds::Finish(Outcome outcome) {
  Round round = *std::exchange(round_, std::nullopt);
  last_type_ = round.ticket.task;
  Family& family = families_.at(last_type_);
  for (Yield* yield : {&family.alone, &family.together}) {
    yield->steps *= kMemory;
    yield->solved *= kMemory;
  }
  family.spent += static_cast<double>(outcome.steps);
  family.together.steps += static_cast<double>(outcome.steps + 1);
  Shortlist shortlist(*round.result.prices);
  for (const auto& [member, found] : outcome.found_for)
    shortlist.Note(member, found.program, found.verdict);
  std::erase_if(outcome.found_for, [&](const auto& found) {
    return !shortlist.Admit(found.first, found.second.program);
  });
  round.result.outcome = std::move(outcome);
  return std::move(round.result);
}

}  // namespace levin
