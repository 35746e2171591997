#include "bank/store/lock.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <string>
#include <system_error>

#include "interpreter/errors.h"

namespace levin {
namespace {

struct flock WholeFileLock() {
  struct flock lock = {};
  lock.l_type = F_WRLCK;
  return lock;
}

[[noreturn]] void FailToLock(const std::filesystem::path& directory, std::error_code cause) {
  throw StateError(fmt::format("cannot write to {}: {}; --state can name another directory",
                               directory.string(), cause.message()));
}

}  // namespace

StateLock::StateLock(const std::filesystem::path& directory) {
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  if (error) FailToLock(directory, error);
  descriptor_ = open((directory / kLockFile).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (descriptor_ < 0) FailToLock(directory, {errno, std::generic_category()});

  struct flock lock = WholeFileLock();
  if (fcntl(descriptor_, F_OFD_SETLK, &lock) == 0 && ftruncate(descriptor_, 0) == 0) return;
  const int cause = errno;
  close(descriptor_);
  if (cause != EAGAIN) FailToLock(directory, {cause, std::generic_category()});
  throw StateError(
      fmt::format("{} is locked: another levin is already running on it", directory.string()));
}

StateLock::~StateLock() { close(descriptor_); }

void StateLock::Advertise(const std::filesystem::path& directory,
                          const std::filesystem::path& socket) {
  std::ofstream(directory / kLockFile) << std::filesystem::absolute(socket).native();
}

std::filesystem::path StateLock::Advertised(const std::filesystem::path& directory) {
  std::ifstream file(directory / kLockFile);
  std::string socket;
  std::getline(file, socket, '\0');
  return socket;
}

bool StateLock::IsHeld(const std::filesystem::path& directory) {
  const int descriptor = open((directory / kLockFile).c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  struct flock lock = WholeFileLock();
  const bool held = fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
  close(descriptor);
  return held;
}

}  // namespace levin
