#include "scheduler/cluster/cluster.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "interpreter/errors.h"
#include "scheduler/cluster/launch.h"
#include "scheduler/cluster/protocol.h"
#include "scheduler/cluster/worker_rank.h"

namespace levin {
namespace {

constexpr size_t kHelloHeader = 3;

std::optional<Cluster>& JoinedCluster() {
  static std::optional<Cluster> joined;
  return joined;
}

// Hands `heard` one message of this kind from each other rank, and drops any others.
template <typename Heard>
void AwaitAll(Transport& transport, uint64_t kind, const Heard& heard) {
  const protocol::Backoff backoff;
  for (int silent = transport.size() - 1; silent > 0;) {
    const auto received = transport.Receive();
    if (!received) {
      std::this_thread::sleep_for(backoff.Delay());
    } else if (received->second.at(0) == kind) {
      heard(received->first, received->second);
      --silent;
    }
  }
}

}  // namespace

Words Hello(uint64_t build, int threads) {
  Words hello = {protocol::kHello, build, static_cast<uint64_t>(threads)};
  std::ranges::copy(HostName(), std::back_inserter(hello));
  return hello;
}

Cluster::Cluster() : ranks_{{.host = HostName()}} {}

Cluster::Cluster(std::unique_ptr<Transport> transport, uint64_t build, int own_threads)
    : Cluster() {
  thread_cap_ = own_threads;
  if (!transport) return;
  transport_.reset(transport.release());
  ranks_.resize(transport_->size());
  std::optional<int> stranger;
  AwaitAll(*transport_, protocol::kHello, [&](int rank, const Words& hello) {
    ranks_.at(rank) = {.rank = rank,
                       .host = std::string(hello.begin() + kHelloHeader, hello.end()),
                       .threads = static_cast<uint32_t>(hello.at(2))};
    if (hello.at(1) != build) stranger = rank;
  });
  if (!stranger) return;
  throw InputError(
      fmt::format("rank {} on {} runs a different build of levin; every rank needs the same one",
                  *stranger, ranks_[*stranger].host));
}

void Cluster::Dismiss::operator()(Transport* transport) const {
  const std::unique_ptr<Transport> owned(transport);
  for (int rank = 1; rank < transport->size(); ++rank) transport->Send(rank, {protocol::kQuit});
  AwaitAll(*transport, protocol::kBye, [](int, const Words&) {});
}

Cluster Cluster::Take() {
  std::optional<Cluster> joined = std::exchange(JoinedCluster(), std::nullopt);
  return joined ? std::move(*joined) : Cluster();
}

int Cluster::OwnThreads(int wanted) const { return std::min(wanted, thread_cap_.value_or(wanted)); }

std::vector<WorkerView> Cluster::Workers(int wanted_threads,
                                         std::span<const uint64_t> parts) const {
  std::vector<WorkerView> workers = ranks_;
  workers.front().threads = OwnThreads(wanted_threads);
  for (WorkerView& worker : workers) worker.parts = parts[worker.rank];
  return workers;
}

std::unique_ptr<Relay> Cluster::StartRelay(Pool& pool) {
  return transport_ ? std::make_unique<Relay>(*transport_, pool, ranks_) : nullptr;
}

bool ServeAsWorkerRank(const Overrides& overrides) {
  if (LaunchedRanks() == 0) return false;
  const int threads = overrides.threads.value_or(ClaimCores());
  std::unique_ptr<Transport> transport = LaunchedRanks() > 1 ? OpenTransport() : nullptr;
  if (!transport || transport->rank() == 0) {
    JoinedCluster().emplace(std::move(transport), BuildFingerprint(), threads);
    return false;
  }
  transport->Send(0, Hello(BuildFingerprint(), threads));
  RunWorkerRank(*transport, threads);
  return true;
}

}  // namespace levin
