#include "bank/listing.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cassert>
#include <cerrno>
#include <chrono>
#include <memory>
#include <set>
#include <string_view>
#include <system_error>

#include "absl/strings/ascii.h"
#include "bank/file_names.h"
#include "config/settings.h"
#include "interpreter/hash.h"

namespace levin {
namespace {

int64_t Nanoseconds(const timespec& time) {
  // Unsigned, since a file may claim any time at all.
  return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}

std::optional<Stamp> StampAt(int directory, const char* name, int flags = 0) {
  struct stat status{};
  if (fstatat(directory, name, &status, flags) != 0) return std::nullopt;
  return Stamp{{status.st_dev, status.st_ino},
               status.st_size,
               Nanoseconds(status.st_mtim),
               Nanoseconds(status.st_ctim),
               S_ISREG(status.st_mode),
               S_ISDIR(status.st_mode),
               status.st_nlink > 0};
}

class BankWalker {
 public:
  BankWalker(const std::filesystem::path& root, const DirectoryVisitor& visit)
      : root_(root), visit_(visit) {}

  Listing Walk() {
    std::error_code missing;
    for (auto path = std::filesystem::canonical(root_, missing); path.has_relative_path();) {
      path = path.parent_path();
      FirstVisit(path);
    }
    // Real directories go first, so that a link to one does not change its files' ids.
    pending_.emplace(false, "");
    while (!pending_.empty()) {
      const std::string directory = pending_.extract(pending_.begin()).value().second;
      if (FirstVisit(root_ / directory)) Read(directory);
    }
    return std::move(listing_);
  }

 private:
  bool FirstVisit(const std::filesystem::path& path) {
    const std::optional<Stamp> stamp = StampOf(path);
    return !stamp || seen_.insert(stamp->identity).second;
  }

  // This uses readdir because std::filesystem would cost several times as much for each file, and
  // an idle daemon does little else.
  void Read(const std::string& directory) {
    if (visit_) visit_(directory);
    const auto close = [](DIR* open) { closedir(open); };
    const std::unique_ptr<DIR, decltype(close)> stream(opendir((root_ / directory).c_str()), close);
    while (stream) {
      errno = 0;
      // NOLINTNEXTLINE(concurrency-mt-unsafe): safe for a stream that only one thread reads.
      const dirent* entry = readdir(stream.get());
      if (entry == nullptr) break;
      Add(directory, dirfd(stream.get()), *entry);
    }
    if (errno != 0) listing_.unreadable.emplace(directory, errno);
  }

  void Add(const std::string& directory, int descriptor, const dirent& entry) {
    const std::string_view name = entry.d_name;
    const bool is_problem = IsProblemFile(name);
    const bool is_settings = directory.empty() && IsSettingsFile(name);
    if (name.starts_with('.') || (entry.d_type == DT_REG && !is_problem && !is_settings)) return;
    const std::optional<Stamp> stamp = StampAt(descriptor, entry.d_name);
    if (!stamp) {
      const int cause = errno;
      if (StampAt(descriptor, entry.d_name, AT_SYMLINK_NOFOLLOW)) {
        listing_.unreadable.emplace(JoinPath(directory, name), cause);
      } else if (errno != ENOENT) {
        listing_.unreadable.emplace(directory, errno);
      }
    } else if (is_settings) {
      listing_.settings.push_back({std::string(name), *stamp});
    } else if (stamp->is_directory) {
      pending_.emplace(entry.d_type == DT_LNK, JoinPath(directory, name));
    } else if (stamp->is_file && is_problem) {
      listing_.problems.push_back({JoinPath(directory, name), *stamp});
    }
  }

  const std::filesystem::path& root_;
  const DirectoryVisitor& visit_;
  // Whether each directory is a link, and its path.
  std::set<std::pair<bool, std::string>> pending_;
  std::set<FileIdentity> seen_;
  Listing listing_;
};

}  // namespace

uint64_t Hash(const Stamp& stamp) {
  // A device may have another number after a reboot.
  return Mix(Mix(Mix(stamp.identity.second, stamp.size), stamp.modified), stamp.changed);
}

std::optional<Stamp> StampOf(const std::filesystem::path& path) {
  return StampAt(AT_FDCWD, path.c_str());
}

std::optional<Stamp> StampOf(const FileDescriptor& file) {
  return StampAt(file.get(), "", AT_EMPTY_PATH);
}

bool IsFresh(const Stamp& stamp) {
  // Whole seconds betray a clock as coarse as FAT's. The others tick at least 100 times a second.
  const std::chrono::milliseconds tick(stamp.changed % 1'000'000'000 == 0 ? 2000 : 20);
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const std::chrono::nanoseconds changed(stamp.changed);
  return changed > now - tick && changed < now + tick;
}

Listing ListBank(const std::filesystem::path& root, const DirectoryVisitor& visit) {
  return BankWalker(root, visit).Walk();
}

std::vector<std::string> FilesWithId(const std::filesystem::path& root, std::string_view id) {
  assert(FaultInId(id).empty());
  // Trying each spelling of the extensions is quicker than listing a large directory.
  std::vector<std::string> files;
  for (const std::string_view extension : kProblemExtensions) {
    for (unsigned capitals = 0; capitals < 1U << extension.size(); capitals += 2) {
      std::string file(id);
      for (size_t i = 0; i < extension.size(); ++i) {
        file += (capitals >> i & 1) != 0 ? absl::ascii_toupper(extension[i]) : extension[i];
      }
      const std::optional<Stamp> stamp = StampOf(root / file);
      if (!stamp || !stamp->is_file) continue;
      // Where the file system ignores case, one file answers to every spelling.
      const bool known = capitals != 0 && !files.empty() && StampOf(root / files.back()) == stamp;
      if (!known) files.push_back(std::move(file));
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace levin
