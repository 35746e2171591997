#pragma once

#include <filesystem>
#include <string_view>

namespace levin {

inline constexpr std::string_view kLockFile = "lock";

// The right to write to a state directory. The kernel takes it back however the process ends.
class StateLock {
 public:
  // Creates the directory if need be. Throws StateError if that fails or another holds the lock.
  explicit StateLock(const std::filesystem::path& directory);
  StateLock(const StateLock&) = delete;
  StateLock& operator=(const StateLock&) = delete;
  ~StateLock();

  // Asks without taking the lock, so that a query never keeps an engine from starting.
  static bool IsHeld(const std::filesystem::path& directory);

 private:
  int descriptor_;
};

}  // namespace levin
