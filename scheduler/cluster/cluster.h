#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "bank/store/rows.h"
#include "config/settings.h"
#include "scheduler/cluster/relay.h"
#include "scheduler/cluster/transport.h"

namespace levin {

// The processes that run attempts, as rank 0 sees them. Without mpirun there is just this one.
class Cluster {
 public:
  Cluster();
  // Waits until every other rank has said hello. Throws InputError if one is of another build.
  // `own_threads` caps this process. A null transport means that there are no others.
  Cluster(std::unique_ptr<Transport> transport, uint64_t build, int own_threads);

  // The cluster that ServeAsWorkerRank has joined, if it has. Only the first caller gets it.
  static Cluster Take();

  size_t size() const { return ranks_.size(); }
  // How many of the `wanted` threads this process should run.
  int OwnThreads(int wanted) const;
  std::vector<WorkerView> Workers(int wanted_threads, std::span<const uint64_t> parts) const;

  // Null if there are no other ranks. It must be destroyed before the pool and the cluster.
  std::unique_ptr<Relay> StartRelay(Pool& pool);

 private:
  // Ends the job: tells every rank to quit, and waits until it has.
  struct Dismiss {
    void operator()(Transport* transport) const;
  };

  std::unique_ptr<Transport, Dismiss> transport_;
  std::vector<WorkerView> ranks_;
  std::optional<int> thread_cap_;
};

// Under mpirun, every rank but 0 only runs attempts. Call this first in `learn` and `serve`: on
// such a rank it does that until rank 0 is done and returns true, and then the process should exit
// with status 0. Anywhere else it returns false. Throws InputError if the ranks are of different
// builds.
bool ServeAsWorkerRank(const Overrides& overrides);

// A worker's first message.
Words Hello(uint64_t build, int threads);

}  // namespace levin
