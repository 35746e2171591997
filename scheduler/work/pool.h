#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "scheduler/learning/learner.h"
#include "scheduler/work/dispatcher.h"
#include "scheduler/work/executor.h"
#include "scheduler/work/job.h"

namespace levin {

// The threads that run jobs and promotions, and the counter at which other processes get theirs.
// Thread-safe.
//
// A thread that is deep in a long attempt sets it aside, at a checkpoint, for much cheaper work. So
// a new file waits a millisecond or two, and nothing is thrown away for it.
class Pool {
 public:
  // `wake` is called on any thread when there may be something to collect. It must not call back.
  // The threads of a `background` pool give way to all others, such as those that answer queries.
  Pool(size_t site_count, bool background, std::function<void()> wake);
  ~Pool();

  // Sets how many threads work; for the rest see Dispatcher. Nothing runs before the first call.
  void Configure(size_t threads, uint64_t memory, uint64_t bank_bytes);
  void SetPaused(bool paused);
  // Ends all work here for good, and waits for the threads. What they found stays with the jobs.
  void Stop();

  void Add(JobPtr job);
  // Removes the job if it is done, and returns its outcome. Rethrows what a thread has thrown.
  std::optional<Outcome> Collect(const Ticket& ticket);
  // Removes the job, done or not.
  Outcome Remove(const Ticket& ticket);
  // See Dispatcher.
  std::vector<ShareId> BarrenShares(const Ticket& ticket) const;

  // Runs `promotion` before any job, in place of any earlier one. Null only stops that.
  void SetPromotion(std::shared_ptr<Promotion> promotion);
  // Whether it has run to its end. Rethrows what a thread has thrown.
  bool IsPromotionDone() const;

  // For the other sites; see Dispatcher. TakeOver suits only a site that has a thread with nothing
  // to do.
  std::optional<Assignment> Take(size_t site, bool may_take_over);
  bool IsWanted(const Assignment& assignment) const;
  void Finish(size_t site, const Assignment& assignment, Outcome outcome);
  std::vector<uint64_t> TakeReleased(size_t site);
  // Makes the next Collect throw.
  void Fail(std::exception_ptr failure);
  bool paused() const;
  bool stopped() const;

  // How many assignments each site has finished.
  std::vector<uint64_t> PartsFinished() const;
  // The CPU time of this process, and of the assignments that have come back from other sites.
  double CpuSeconds() const;

 private:
  using Lock = std::unique_lock<std::mutex>;

  void Work(size_t thread);
  // Each of these takes the lock held, and lets go of it while it works.
  bool RunUrgentWork(Lock& lock, uint64_t max_wait);
  void RunAssignment(Lock& lock, const Assignment& assignment);
  void RunPromotion(Lock& lock);
  void ReleaseTables(Lock& lock);
  // Blocks while paused. False if stopped.
  bool AwaitResume(Lock& lock);
  void RethrowFailure() const;

  const bool background_;
  const std::function<void()> wake_;
  Executor executor_;
  std::vector<std::thread> threads_;

  mutable std::mutex mutex_;  // Guards all below.
  std::condition_variable changed_;
  Dispatcher dispatcher_;
  std::vector<uint64_t> parts_finished_;
  double remote_cpu_seconds_ = 0;
  std::shared_ptr<Promotion> promotion_;
  enum class PromotionState : uint8_t { kNone, kWaiting, kRunning, kDone } promotion_state_ = {};
  size_t thread_limit_ = 0;
  size_t idle_threads_ = 0;
  bool paused_ = false;
  bool stopped_ = false;
  std::exception_ptr failure_;
};

}  // namespace levin
