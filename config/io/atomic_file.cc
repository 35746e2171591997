#include "config/io/atomic_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

namespace levin {
namespace {

void CheckCall(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

// What may replace a private file is private from the start.
mode_t FirstMode(const std::filesystem::path& path) {
  return access(path.c_str(), F_OK) == 0 ? 0600 : 0666;
}

}  // namespace

AtomicFile::AtomicFile(std::filesystem::path path)
    : path_(std::move(path)),
      hidden_(path_.parent_path() / fmt::format(".new-{:08x}", std::random_device()())),
      file_(open(hidden_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FirstMode(path_))) {
  CheckCall(file_.is_open());
}

AtomicFile::~AtomicFile() { unlink(hidden_.c_str()); }

void AtomicFile::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(file_.get(), bytes.data(), bytes.size());
    CheckCall(count > 0);
    bytes.remove_prefix(count);
  }
}

void AtomicFile::Sync() { CheckCall(fsync(file_.get()) == 0); }

// Unlike rename, link refuses a name that was taken in the meantime.
void AtomicFile::Create() { CheckCall(link(hidden_.c_str(), path_.c_str()) == 0); }

void AtomicFile::Replace() {
  if (struct stat old{}; stat(path_.c_str(), &old) == 0) {
    // The rights of the old file's group must not pass to another group.
    const bool keeps_group = fchown(file_.get(), old.st_uid, old.st_gid) == 0 ||
                             fchown(file_.get(), -1, old.st_gid) == 0;
    CheckCall(fchmod(file_.get(), old.st_mode & (keeps_group ? 0777 : 0707)) == 0);
  }
  std::filesystem::rename(hidden_, path_);
}

}  // namespace levin
