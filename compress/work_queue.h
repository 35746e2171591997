#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace levin::compress {

// Jobs shared by a fixed number of workers, who add more as they go.
template <typename Job>
class WorkQueue {
 public:
  explicit WorkQueue(int workers) : workers_(workers) {}

  // Whether a worker that ran out of work now might have to wait.
  [[nodiscard]] bool WantsMore() const { return wants_more_.load(std::memory_order_relaxed); }

  void Add(Job job) {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(std::move(job));
    Announce();
  }

  // Waits for a job. Returns nothing once all workers wait and no job is left.
  std::optional<Job> Take() {
    std::unique_lock lock(mutex_);
    ++waiting_;
    changed_.wait(lock, [this] { return !jobs_.empty() || waiting_ == workers_; });
    std::optional<Job> job;
    if (!jobs_.empty()) {
      --waiting_;
      job = std::move(jobs_.front());
      jobs_.pop_front();
    }
    Announce();
    return job;
  }

 private:
  void Announce() {
    wants_more_.store(std::ssize(jobs_) < workers_ - 1, std::memory_order_relaxed);
    changed_.notify_all();
  }

  const int workers_;
  std::atomic<bool> wants_more_ = false;
  std::mutex mutex_;  // Guards the members below.
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  int waiting_ = 0;
};

}  // namespace levin::compress
