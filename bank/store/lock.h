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

  // Leaves word of where the holder's socket is, until the lock is next taken.
  static void Advertise(const std::filesystem::path& directory,
                        const std::filesystem::path& socket);
  // Empty if there is no such word.
  static std::filesystem::path Advertised(const std::filesystem::path& directory);

  // Asks without taking the lock, so that a query never keeps an engine from starting.
  static bool IsHeld(const std::filesystem::path& directory);

 private:
  int descriptor_;
};

}  // namespace levin
