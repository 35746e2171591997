#include "scheduler/work/pool.h"

#include <pthread.h>
#include <sys/resource.h>

#include <utility>

#include "config/resources.h"
#include "scheduler/learning/promotion.h"
#include "scheduler/work/budget.h"

namespace levin {
namespace {

// Waking the owner costs as much as a tiny job, so it gets those in batches.
constexpr size_t kTinyJobBatch = 16;
constexpr uint64_t kTinyJobSteps = uint64_t{1} << 18;

constexpr int kBackgroundNiceness = 10;

}  // namespace

Pool::Pool(size_t site_count, bool background, std::function<void()> wake)
    : background_(background),
      wake_(std::move(wake)),
      dispatcher_(site_count),
      parts_finished_(site_count) {}

Pool::~Pool() { Stop(); }

void Pool::Configure(size_t threads, uint64_t memory, uint64_t bank_bytes) {
  const Lock lock(mutex_);
  dispatcher_.SetMemory(memory, bank_bytes);
  thread_limit_ = threads;
  while (threads_.size() < threads) threads_.emplace_back(&Pool::Work, this, threads_.size());
  changed_.notify_all();
}

void Pool::SetPaused(bool paused) {
  const Lock lock(mutex_);
  paused_ = paused;
  changed_.notify_all();
}

void Pool::Stop() {
  Lock lock(mutex_);
  stopped_ = true;
  changed_.notify_all();
  std::vector<std::thread> threads = std::exchange(threads_, {});
  lock.unlock();
  for (std::thread& thread : threads) thread.join();
}

void Pool::Add(JobPtr job) {
  const Lock lock(mutex_);
  dispatcher_.Add(std::move(job));
  changed_.notify_all();
}

std::optional<Outcome> Pool::Collect(const Ticket& ticket) {
  const Lock lock(mutex_);
  RethrowFailure();
  if (!dispatcher_.IsDone(ticket)) return std::nullopt;
  return dispatcher_.Remove(ticket);
}

Outcome Pool::Remove(const Ticket& ticket) {
  const Lock lock(mutex_);
  changed_.notify_all();  // There may be tables to free.
  return dispatcher_.Remove(ticket);
}

std::vector<ShareId> Pool::BarrenShares(const Ticket& ticket) const {
  const Lock lock(mutex_);
  return dispatcher_.BarrenShares(ticket);
}

void Pool::SetPromotion(std::shared_ptr<Promotion> promotion) {
  const Lock lock(mutex_);
  promotion_state_ = promotion ? PromotionState::kWaiting : PromotionState::kNone;
  promotion_ = std::move(promotion);
  changed_.notify_all();
}

bool Pool::IsPromotionDone() const {
  const Lock lock(mutex_);
  RethrowFailure();
  return promotion_state_ == PromotionState::kDone;
}

std::optional<Assignment> Pool::Take(size_t site, bool may_take_over) {
  const Lock lock(mutex_);
  if (paused_ || stopped_) return std::nullopt;
  std::optional<Assignment> assignment = dispatcher_.Take(site);
  if (!assignment && may_take_over) assignment = dispatcher_.TakeOver(site);
  // An idle thread here can now take over in its turn.
  if (assignment) changed_.notify_all();
  return assignment;
}

bool Pool::IsWanted(const Assignment& assignment) const {
  const Lock lock(mutex_);
  return !stopped_ && dispatcher_.IsWanted(assignment);
}

void Pool::Finish(size_t site, const Assignment& assignment, Outcome outcome) {
  const Lock lock(mutex_);
  if (!outcome.stopped) ++parts_finished_[site];
  remote_cpu_seconds_ += outcome.cpu_seconds;
  dispatcher_.Finish(site, assignment, std::move(outcome));
  changed_.notify_all();
  if (dispatcher_.CountDone(1) > 0) wake_();
}

std::vector<uint64_t> Pool::TakeReleased(size_t site) {
  const Lock lock(mutex_);
  return dispatcher_.TakeReleased(site);
}

void Pool::Fail(std::exception_ptr failure) {
  const Lock lock(mutex_);
  failure_ = std::move(failure);
  wake_();
}

bool Pool::paused() const {
  const Lock lock(mutex_);
  return paused_;
}

bool Pool::stopped() const {
  const Lock lock(mutex_);
  return stopped_;
}

std::vector<uint64_t> Pool::PartsFinished() const {
  const Lock lock(mutex_);
  return parts_finished_;
}

double Pool::CpuSeconds() const {
  const Lock lock(mutex_);
  return ProcessCpuSeconds() + remote_cpu_seconds_;
}

void Pool::Work(size_t thread) try {
  pthread_setname_np(pthread_self(), "search");
  // On Linux this is the calling thread's priority alone. If it is refused, nothing is lost.
  if (background_) setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + kBackgroundNiceness);
  Lock lock(mutex_);
  while (AwaitResume(lock)) {
    const size_t working = thread < thread_limit_ ? 1 : 0;
    if (working != 0 && RunUrgentWork(lock, Dispatcher::kAnyWait)) continue;
    if (const auto assignment = working != 0 ? dispatcher_.TakeOver(0) : std::nullopt) {
      RunAssignment(lock, *assignment);
      continue;
    }
    idle_threads_ += working;
    changed_.wait(lock);
    idle_threads_ -= working;
    ReleaseTables(lock);
  }
} catch (...) {
  Fail(std::current_exception());
}

bool Pool::RunUrgentWork(Lock& lock, uint64_t max_wait) {
  const bool promotes = promotion_state_ == PromotionState::kWaiting;
  const auto assignment = promotes ? std::nullopt : dispatcher_.Take(0, max_wait);
  const size_t batch = assignment && assignment->job->steps <= kTinyJobSteps ? kTinyJobBatch : 1;
  if (dispatcher_.CountDone(batch) == batch) wake_();
  if (promotes) RunPromotion(lock);
  if (assignment) RunAssignment(lock, *assignment);
  return promotes || assignment;
}

void Pool::RunAssignment(Lock& lock, const Assignment& assignment) {
  const uint64_t max_wait = assignment.job->ticket.wait / budget::kInterruptRatio;
  const Checkpoint checkpoint = [&] {
    Lock inner(mutex_);
    while (AwaitResume(inner) && dispatcher_.IsWanted(assignment)) {
      const bool yields = assignment.kind != Assignment::Kind::kWholeJob && idle_threads_ == 0;
      if (!yields || !RunUrgentWork(inner, max_wait)) return true;
    }
    return false;
  };
  lock.unlock();
  Outcome outcome = executor_.Run(assignment, checkpoint);
  lock.lock();
  if (!outcome.stopped) ++parts_finished_[0];
  dispatcher_.Finish(0, assignment, std::move(outcome));
  changed_.notify_all();
  if (assignment.job->steps > kTinyJobSteps && dispatcher_.CountDone(1) > 0) wake_();
  ReleaseTables(lock);
}

void Pool::RunPromotion(Lock& lock) {
  const std::shared_ptr<Promotion> promotion = promotion_;
  promotion_state_ = PromotionState::kRunning;
  lock.unlock();
  const bool finished = promotion->Run([&] {
    Lock inner(mutex_);
    while (AwaitResume(inner) && promotion_ == promotion) {
      // Where there is another thread, that one sees to a new file.
      if (thread_limit_ > 1 || !RunUrgentWork(inner, budget::kSplitSteps)) return true;
    }
    return false;
  });
  lock.lock();
  if (!finished || promotion_ != promotion) return;
  promotion_state_ = PromotionState::kDone;
  wake_();
}

void Pool::ReleaseTables(Lock& lock) {
  const std::vector<uint64_t> released = dispatcher_.TakeReleased(0);
  if (released.empty()) return;
  lock.unlock();
  for (const uint64_t attempt : released) executor_.Release(attempt);
  lock.lock();
}

bool Pool::AwaitResume(Lock& lock) {
  changed_.wait(lock, [&] { return stopped_ || !paused_; });
  return !stopped_;
}

void Pool::RethrowFailure() const {
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace levin
