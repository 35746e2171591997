#include "tools/levin/service/unix_socket.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "fmt/core.h"
#include "interpreter/errors.h"

namespace levin {
namespace {

[[noreturn]] void RefuseSocket(const std::filesystem::path& path) {
  const std::string cause = std::generic_category().message(errno);
  throw InputError(fmt::format("cannot use the socket {}: {}", path.string(), cause));
}

// A socket's address holds only 107 bytes, so this one starts from the open folder.
class SocketAddress {
 public:
  explicit SocketAddress(const std::filesystem::path& path)
      : folder_(open(std::filesystem::absolute(path).parent_path().c_str(), O_PATH | O_CLOEXEC)) {
    const std::string name =
        fmt::format("/proc/self/fd/{}/{}", folder_.get(), path.filename().string());
    if (!folder_.is_open()) RefuseSocket(path);
    if (name.size() >= sizeof address_.sun_path) {
      errno = ENAMETOOLONG;
      RefuseSocket(path);
    }
    name.copy(address_.sun_path, name.size());
  }

  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address_); }

 private:
  FileDescriptor folder_;
  sockaddr_un address_{.sun_family = AF_UNIX, .sun_path = {}};
};

}  // namespace

std::filesystem::path SocketPath(const Location& location, const std::filesystem::path& chosen) {
  return chosen.empty() ? location.state_directory() / "socket" : chosen;
}

FileDescriptor OpenUnixSocket() {
  return FileDescriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
}

bool ConnectTo(int socket, const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) return false;
  const SocketAddress address(path);
  if (connect(socket, address.get(), sizeof(sockaddr_un)) == 0) return true;
  if (errno != ECONNREFUSED && errno != ENOENT) RefuseSocket(path);
  return false;
}

void ListenAt(int socket, const std::filesystem::path& path) {
  const std::filesystem::file_status existing = std::filesystem::symlink_status(path);
  if (std::filesystem::is_socket(existing)) {
    if (ConnectTo(OpenUnixSocket().get(), path)) {
      throw StateError(fmt::format("another process is listening on {}", path.string()));
    }
    std::filesystem::remove(path);
  } else if (std::filesystem::exists(existing)) {
    throw InputError(fmt::format("{} exists and is not a socket", path.string()));
  }
  const SocketAddress address(path);
  // The file takes its mode from the socket, so it is never open to others.
  if (fchmod(socket, S_IRUSR | S_IWUSR) != 0 ||
      bind(socket, address.get(), sizeof(sockaddr_un)) != 0 || listen(socket, SOMAXCONN) != 0) {
    RefuseSocket(path);
  }
}

}  // namespace levin
