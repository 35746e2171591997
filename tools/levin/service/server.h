#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>

#include "scheduler/engine/engine.h"

namespace levin {

// Answers an engine's clients on a Unix socket, on threads of its own, until it is destroyed.
//
// Clients take turns a request at a time. There are no timeouts: a client is dropped only to stay
// inside kMaxClients and MaxHeldBytes, and then it is the one that has been silent for longest. If
// the socket's file is deleted, it is made again.
class Server {
 public:
  static constexpr size_t kMaxClients = 500;

  // Throws as ListenAt does.
  Server(Engine& engine, std::filesystem::path bank, const std::filesystem::path& socket);
  ~Server();

  // Tells those who wait that the engine has a new snapshot. Returns at once, on any thread.
  void Announce();

 private:
  class Reactor;
  std::unique_ptr<Reactor> reactor_;
};

}  // namespace levin
