// What is on the disk, as far as it can be told without reading any file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "config/io/file_descriptor.h"

namespace levin {

// The device and the inode.
using FileIdentity = std::pair<uint64_t, uint64_t>;

// Differs once a file has been changed or replaced.
struct Stamp {
  FileIdentity identity;
  int64_t size = 0;
  // Nanoseconds since the epoch.
  int64_t modified = 0;
  int64_t changed = 0;
  bool is_file = false;
  bool is_directory = false;
  // False once it has been deleted.
  bool is_linked = false;

  friend bool operator==(const Stamp&, const Stamp&) = default;
};

uint64_t Hash(const Stamp& stamp);

// Follows links. Empty if there is nothing there.
std::optional<Stamp> StampOf(const std::filesystem::path& path);
std::optional<Stamp> StampOf(const FileDescriptor& file);

// Whether the file changed so lately that it could change again and keep its stamp, given how
// coarse a file system's clock can be.
bool IsFresh(const Stamp& stamp);

struct ListedFile {
  std::string path;
  Stamp stamp;

  friend bool operator==(const ListedFile&, const ListedFile&) = default;
};

// Paths are relative to the bank, which is itself "".
struct Listing {
  std::vector<ListedFile> problems;
  std::vector<ListedFile> settings;
  // Directories that could not be read and links that could not be followed, each with its errno.
  std::map<std::string, int> unreadable;

  bool has_files() const { return !problems.empty() || !settings.empty(); }
};

using DirectoryVisitor = std::function<void(const std::string& directory)>;

// Walks the bank at `root`, calling `visit`, if it is set, just before reading each directory.
// Links to directories are followed unless they lead to one that is walked anyway, or above the
// bank.
Listing ListBank(const std::filesystem::path& root, const DirectoryVisitor& visit);

// The files in the bank at `root` that have this id, in order. Requires a valid id.
std::vector<std::string> FilesWithId(const std::filesystem::path& root, std::string_view id);

}  // namespace levin
