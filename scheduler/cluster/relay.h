#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <thread>
#include <vector>

#include "bank/store/rows.h"
#include "scheduler/cluster/codec.h"
#include "scheduler/cluster/transport.h"
#include "scheduler/work/pool.h"

namespace levin {

// Rank 0's side of the cluster: a thread that takes work from the pool for each rank as it has
// room, and brings back the outcomes. It has the transport to itself while it lives.
class Relay {
 public:
  // `ranks` describes every rank, 0 included. Rank n is the pool's site n.
  Relay(Transport& transport, Pool& pool, std::span<const WorkerView> ranks);
  // If the pool has stopped, gives the ranks a moment to hand in what they have found.
  ~Relay();

 private:
  struct Away {
    Assignment assignment;
    bool cancelled = false;
  };
  struct Link {
    int rank = 0;
    size_t threads = 0;
    Codec codec;
    bool paused = false;
    std::map<uint64_t, Away> away;  // By serial number.
  };

  void Run();
  // These return whether any message passed.
  bool Exchange();
  bool Feed(Link& link);

  Transport& transport_;
  Pool& pool_;
  std::vector<Link> links_;
  uint64_t serial_ = 0;
  std::atomic<bool> ending_ = false;
  std::thread thread_;
};

}  // namespace levin
