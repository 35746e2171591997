#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>

#include "scheduler/engine.h"

namespace levin {

// Answers an engine's clients on a Unix socket, on threads of its own, until it is destroyed.
//
// Clients take turns a request at a time. There are no timeouts: a client is dropped only to stay
// inside the limits below, and then it is the one that has been silent for longest.
class Server {
 public:
  static constexpr size_t kMaxClients = 500;
  // For unanswered requests and unread responses together.
  static constexpr size_t kMaxHeldBytes = size_t{32} << 20;

  // Throws as ListenAt does.
  Server(Engine& engine, std::filesystem::path bank, const std::filesystem::path& socket);
  ~Server();

  // Tells subscribers that the engine has new events. Returns at once, on any thread.
  void Announce();

 private:
  class Reactor;
  std::unique_ptr<Reactor> reactor_;
};

}  // namespace levin
