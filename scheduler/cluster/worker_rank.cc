#include "scheduler/cluster/worker_rank.h"

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "scheduler/cluster/codec.h"
#include "scheduler/cluster/protocol.h"
#include "scheduler/work/executor.h"

namespace levin {
namespace {

// The calling thread talks to rank 0, and the others search.
class WorkerRank {
 public:
  explicit WorkerRank(Transport& transport) : transport_(transport) {}

  void Run(size_t thread_count) {
    std::vector<std::jthread> threads;
    threads.reserve(thread_count);
    while (threads.size() < thread_count) threads.emplace_back([this] { Work(); });
    protocol::Backoff backoff;
    Lock lock(mutex_);
    while (!quitting_) {
      const auto finished = std::exchange(finished_, {});
      lock.unlock();
      if (Exchange(finished)) backoff.Reset();
      lock.lock();
      outgoing_.wait_for(lock, backoff.Delay(), [&] { return quitting_ || !finished_.empty(); });
    }
    lock.unlock();
    threads.clear();
    transport_.Send(0, {protocol::kBye});
  }

 private:
  using Lock = std::unique_lock<std::mutex>;
  using Finished = std::vector<std::pair<uint64_t, Outcome>>;

  // Returns whether any message passed.
  bool Exchange(const Finished& finished) {
    for (const auto& [serial, outcome] : finished) {
      Words message = {protocol::kOutcome, serial};
      codec_.Write(outcome, message);
      transport_.Send(0, std::move(message));
    }
    bool active = !finished.empty();
    while (const auto received = transport_.Receive()) {
      Obey(received->second);
      active = true;
    }
    return active;
  }

  void Obey(const Words& message) {
    const uint64_t order = message.at(0);
    if (order == protocol::kRelease) {
      executor_.Release(message.at(1));
      return;
    }
    const Lock lock(mutex_);
    if (order == protocol::kAssign) {
      Assignment assignment = codec_.ReadAssignment(message, 2);
      const Ticket ticket = assignment.job->ticket;
      queue_.emplace(std::pair(ticket, message.at(1)), std::move(assignment));
      wanted_.insert(message.at(1));
    }
    if (order == protocol::kCancel) wanted_.erase(message.at(1));
    if (order == protocol::kPause) paused_ = message.at(1) != 0;
    if (order == protocol::kQuit) quitting_ = true;
    incoming_.notify_all();
  }

  void Work() {
    Lock lock(mutex_);
    while (true) {
      incoming_.wait(lock, [&] { return quitting_ || !queue_.empty(); });
      if (quitting_) return;
      const auto next = queue_.extract(queue_.begin());
      const uint64_t serial = next.key().second;
      lock.unlock();
      const Checkpoint checkpoint = [&] {
        Lock inner(mutex_);
        incoming_.wait(inner, [&] { return !paused_ || quitting_ || !wanted_.contains(serial); });
        return !quitting_ && wanted_.contains(serial);
      };
      Outcome outcome;
      outcome.stopped = !checkpoint();
      if (!outcome.stopped) outcome = executor_.Run(next.mapped(), checkpoint);
      lock.lock();
      wanted_.erase(serial);
      finished_.emplace_back(serial, std::move(outcome));
      outgoing_.notify_one();
    }
  }

  Transport& transport_;
  Codec codec_;
  Executor executor_;

  std::mutex mutex_;  // Guards all below.
  std::condition_variable incoming_;
  std::condition_variable outgoing_;
  std::map<std::pair<Ticket, uint64_t>, Assignment> queue_;
  // The serial numbers that are neither finished nor cancelled.
  std::set<uint64_t> wanted_;
  Finished finished_;
  bool paused_ = false;
  bool quitting_ = false;
};

}  // namespace

void RunWorkerRank(Transport& transport, size_t threads) noexcept {
  WorkerRank(transport).Run(threads);
}

}  // namespace levin
