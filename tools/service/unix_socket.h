// Unix stream sockets at paths of any length.
#pragma once

#include <filesystem>
#include <optional>
#include <utility>

#include "scheduler/query.h"

namespace levin {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.Release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  int Release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

// `chosen`, or the bank's default if that is empty.
std::filesystem::path SocketPath(const Location& location, const std::filesystem::path& chosen);

// Nothing if no process listens there. Throws InputError if the path cannot be used.
std::optional<Descriptor> ConnectTo(const std::filesystem::path& path);

// Makes a socket that only its owner can open, in place of any that a dead process left. Throws
// StateError if a live one listens there, and InputError if the path cannot be used.
Descriptor ListenAt(const std::filesystem::path& path);

}  // namespace levin
