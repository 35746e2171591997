#include "scheduler/engine/progress.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "interpreter/hash.h"
#include "scheduler/work/budget.h"

namespace levin {
namespace {

auto IsJob(Pass pass, uint64_t steps) {
  return [=](const UnfinishedJob& job) {
    return job.is_pass == (pass == Pass::kLibrary) && job.steps == steps;
  };
}

}  // namespace

std::shared_ptr<Job> MakeJob(const Learner& learner, const JobPlan& plan,
                             std::shared_ptr<const Task> task, const TaskProgress& progress) {
  const std::shared_ptr<const BestPrograms> best_programs =
      learner.BestProgramsOf(plan.ticket.task);
  auto job = std::make_shared<Job>(
      Job{plan.ticket, plan.steps, std::move(task), {}, learner.prices(), plan.memory});
  job->ends_when_trusted = !best_programs->trusted();
  for (Pricing& pricing : learner.Pricings(plan.ticket.task, plan.steps, plan.ticket.pass)) {
    Effort effort;
    effort.steps = static_cast<uint64_t>(static_cast<double>(plan.steps) * pricing.fraction);
    effort.table_bytes = budget::TableBytes(effort.steps, plan.memory);
    effort.seed = Mix(Mix(Mix(plan.seed, plan.ticket.task), plan.steps), job->searches.size());
    effort.without = plan.without;
    if (best_programs->best() != nullptr) effort.best_bits = best_programs->best()->verdict.bits;
    effort.focus = progress.focus;
    effort.part_steps = progress.part_steps;
    job->searches.push_back({std::move(pricing.vocabulary), std::move(effort)});
  }
  return job;
}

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
  progress.spent.searched_bits = 0;
  progress.unfinished.clear();
  progress.part_steps = 0;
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

bool IsOpen(const TaskProgress& progress, const BestPrograms& best_programs,
            std::optional<int> sweeps) {
  const uint32_t level = progress.spent.level;
  if (level >= std::min<uint32_t>(budget::kLevels, sweeps.value_or(budget::kLevels))) return false;
  return !best_programs.exact() || level < progress.rest_level;
}

std::vector<ShareId> FinishedShares(std::span<const UnfinishedJob> jobs, Pass pass,
                                    uint64_t steps) {
  const auto job = std::ranges::find_if(jobs, IsJob(pass, steps));
  return job == jobs.end() ? std::vector<ShareId>() : job->finished_shares;
}

bool NoteShares(std::vector<UnfinishedJob>& jobs, Pass pass, uint64_t steps,
                std::span<const ShareId> shares) {
  if (shares.empty()) return false;
  auto job = std::ranges::find_if(jobs, IsJob(pass, steps));
  if (job == jobs.end()) job = jobs.insert(job, {pass == Pass::kLibrary, steps, {}});
  std::vector<ShareId>& finished = job->finished_shares;
  const size_t known = finished.size();
  finished.insert(finished.end(), shares.begin(), shares.end());
  std::ranges::sort(finished);
  finished.erase(std::ranges::unique(finished).begin(), finished.end());
  return finished.size() > known;
}

void NoteEnd(std::vector<UnfinishedJob>& jobs, Pass pass, uint64_t steps) {
  std::erase_if(jobs, [&](const UnfinishedJob& job) {
    return job.is_pass || (pass == Pass::kDeep && job.steps <= steps);
  });
}

bool FitPartsToRun(TaskProgress& progress, uint64_t steps, const Outcome& outcome) {
  if (steps < budget::kSplitSteps || outcome.finished_steps >= outcome.steps / 3) return false;
  // A quarter of the run, but by degrees, since this may have been a slip of the hand on Ctrl-C.
  const uint64_t before = progress.part_steps == 0 ? steps / 4 : progress.part_steps;
  progress.part_steps =
      std::max({std::min(outcome.steps, before) / 4, before / 16, budget::kFirstSteps});
  return true;
}

}  // namespace levin
