#include "scheduler/work/executor.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "config/memory.h"
#include "scheduler/judge/verdict.h"
#include "scheduler/search/joint/joint_attempt.h"
#include "scheduler/search/joint/shortlist.h"

namespace levin {
namespace {

constexpr size_t kMostJudgedAfterStop = 16;

// The CPU time of this thread that no finished assignment has been charged with.
thread_local double charged_seconds = 0;
double UnchargedSeconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9 -
         charged_seconds;
}

bool IsSkipped(const Assignment& assignment, size_t part) {
  return std::ranges::binary_search(assignment.job->skipped, ShareIdOf(assignment.search, part));
}

Outcome Judged(const Job& job, Findings findings) {
  Outcome outcome;
  for (Term& program : findings.programs) {
    Verdict verdict = VerdictOn(*job.task, program, *job.prices);
    outcome.found.push_back({std::move(program), std::move(verdict)});
  }
  outcome.counterexamples = std::move(findings.counterexamples);
  outcome.steps = findings.steps;
  outcome.rules = std::move(findings.rules);
  outcome.searched_bits = findings.searched_bits;
  outcome.stopped = findings.stopped;
  return outcome;
}

Outcome Judged(const Job& job, GroupFindings findings, Shortlist& shortlist,
               const Checkpoint& checkpoint) {
  Outcome outcome;
  outcome.steps = findings.steps;
  outcome.stopped = findings.stopped;
  for (auto& [member, program] : findings.programs) {
    // There may be thousands, which is more than a stop can wait for.
    outcome.stopped = outcome.stopped || !checkpoint();
    if (outcome.stopped && outcome.found_for.size() >= kMostJudgedAfterStop) break;
    if (!shortlist.Admit(member, program)) continue;
    Verdict verdict = VerdictOn(*job.group->members[member].task, program, *job.prices);
    shortlist.Note(member, program, verdict);
    outcome.found_for.emplace_back(member, Candidate{std::move(program), std::move(verdict)});
  }
  return outcome;
}

Outcome RunWholeJob(const Job& job, const Checkpoint& checkpoint) {
  Outcome outcome;
  const auto goes_on_after = [&](Findings findings) {
    outcome.Append(Judged(job, std::move(findings)));
    return !outcome.stopped && !outcome.Settles(job);
  };
  for (const Job::Search& search : job.searches) {
    Attempt attempt(job.task, search.vocabulary, search.effort);
    if (!goes_on_after(attempt.Prepare(checkpoint))) return outcome;
    for (size_t share = 0; share < attempt.share_count(); ++share) {
      if (!goes_on_after(attempt.RunShare(share, checkpoint))) return outcome;
    }
  }
  return outcome;
}

}  // namespace

Outcome Executor::Run(const Assignment& assignment, const Checkpoint& checkpoint) {
  const double start = UnchargedSeconds();
  Outcome outcome;
  switch (assignment.kind) {
    case Assignment::Kind::kWholeJob:
      outcome = RunWholeJob(*assignment.job, checkpoint);
      break;
    case Assignment::Kind::kPrepare:
      outcome = Prepare(assignment, checkpoint);
      break;
    case Assignment::Kind::kShare:
      outcome = RunShare(assignment, checkpoint);
      break;
  }
  outcome.cpu_seconds = UnchargedSeconds() - start;
  charged_seconds += outcome.cpu_seconds;
  return outcome;
}

Outcome Executor::Prepare(const Assignment& assignment, const Checkpoint& checkpoint) {
  const Job& job = *assignment.job;
  const Job::Search& search = job.searches[assignment.search];
  if (IsSkipped(assignment, 0)) return {};
  ReturnFreedMemoryIfNear(job.memory);
  if (job.group) {
    return Prepare(
        assignment,
        std::make_shared<JointAttempt>(job.group, search.vocabulary, job.prices, search.effort),
        [&job, shortlist = std::make_shared<Shortlist>(*job.prices)](GroupFindings findings,
                                                                     const Checkpoint& later) {
          return Judged(job, std::move(findings), *shortlist, later);
        },
        checkpoint);
  }
  return Prepare(
      assignment, std::make_shared<Attempt>(job.task, search.vocabulary, search.effort),
      [&job](Findings findings, const Checkpoint& /*later*/) {
        return Judged(job, std::move(findings));
      },
      checkpoint);
}

template <typename AnyAttempt, typename Judging>
Outcome Executor::Prepare(const Assignment& assignment, std::shared_ptr<AnyAttempt> attempt,
                          const Judging& judged, const Checkpoint& checkpoint) {
  Outcome outcome = judged(attempt->Prepare(checkpoint), checkpoint);
  if (outcome.stopped) return outcome;
  outcome.share_count = attempt->share_count();
  const std::lock_guard lock(mutex_);
  // `judged` refers to the job.
  prepared_[assignment.attempt] = [job = assignment.job, attempt = std::move(attempt), judged](
                                      size_t share, const Checkpoint& later) {
    return judged(attempt->RunShare(share, later), later);
  };
  return outcome;
}

Outcome Executor::RunShare(const Assignment& assignment, const Checkpoint& checkpoint) {
  if (IsSkipped(assignment, assignment.share + 1)) return {};
  std::unique_lock lock(mutex_);
  const Prepared run_share = prepared_.at(assignment.attempt);
  lock.unlock();
  return run_share(assignment.share, checkpoint);
}

void Executor::Release(uint64_t attempt) {
  std::unique_lock lock(mutex_);
  const auto tables = prepared_.extract(attempt);
  lock.unlock();  // Freeing large tables takes a while.
}

}  // namespace levin
