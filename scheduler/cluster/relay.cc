#include "scheduler/cluster/relay.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "scheduler/cluster/protocol.h"

namespace levin {
namespace {

// With a second assignment in hand, a thread never waits for a message.
constexpr size_t kAssignmentsPerThread = 2;
constexpr auto kFarewell = std::chrono::milliseconds(200);

}  // namespace

Relay::Relay(Transport& transport, Pool& pool, std::span<const WorkerView> ranks)
    : transport_(transport), pool_(pool) {
  for (const WorkerView& rank : ranks.subspan(1)) {
    Link& link = links_.emplace_back();
    link.rank = rank.rank;
    link.threads = rank.threads;
  }
  thread_ = std::thread(&Relay::Run, this);
}

Relay::~Relay() {
  ending_ = true;
  thread_.join();
}

void Relay::Run() try {
  pthread_setname_np(pthread_self(), "relay");
  protocol::Backoff backoff;
  const auto turn = [&] {
    if (Exchange()) backoff.Reset();
    std::this_thread::sleep_for(backoff.Delay());
  };
  while (!ending_) turn();
  const auto deadline = protocol::Backoff::Clock::now() + kFarewell;
  while (protocol::Backoff::Clock::now() < deadline &&
         std::ranges::any_of(links_, [](const Link& link) { return !link.away.empty(); })) {
    turn();
  }
} catch (...) {
  pool_.Fail(std::current_exception());
}

bool Relay::Exchange() {
  bool active = false;
  while (const auto received = transport_.Receive()) {
    const auto& [rank, message] = *received;
    Link& link = links_.at(rank - 1);
    const Away away = std::move(link.away.extract(message.at(1)).mapped());
    pool_.Finish(rank, away.assignment, link.codec.ReadOutcome(message, 2));
    active = true;
  }
  for (Link& link : links_) active = Feed(link) || active;
  return active;
}

bool Relay::Feed(Link& link) {
  bool active = false;
  const auto send = [&](Words message) {
    transport_.Send(link.rank, std::move(message));
    active = true;
  };
  if (link.paused != pool_.paused()) {
    link.paused = !link.paused;
    send({protocol::kPause, link.paused ? 1U : 0U});
  }
  for (auto& [serial, away] : link.away) {
    if (away.cancelled || pool_.IsWanted(away.assignment)) continue;
    away.cancelled = true;
    send({protocol::kCancel, serial});
  }
  for (const uint64_t attempt : pool_.TakeReleased(link.rank)) send({protocol::kRelease, attempt});
  while (link.away.size() < link.threads * kAssignmentsPerThread) {
    auto assignment = pool_.Take(link.rank, /*may_take_over=*/link.away.size() < link.threads);
    if (!assignment) break;
    Words message = {protocol::kAssign, ++serial_};
    link.codec.Write(*assignment, message);
    send(std::move(message));
    link.away[serial_].assignment = std::move(*assignment);
  }
  return active;
}

}  // namespace levin
