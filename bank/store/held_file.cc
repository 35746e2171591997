#include "bank/store/held_file.h"

#include <fcntl.h>

#include <optional>
#include <utility>

namespace levin {

// Closing any other kind of descriptor would drop SQLite's locks on the file.
HeldFile::HeldFile(std::filesystem::path path)
    : path_(std::move(path)), file_(open(path_.c_str(), O_PATH | O_CLOEXEC)) {}

HeldFile::Fate HeldFile::fate() const {
  const Stamp held = stamp();
  if (const std::optional<Stamp> there = StampOf(path_)) {
    return there->identity == held.identity ? Fate::kInPlace : Fate::kLost;
  }
  return held.is_linked ? Fate::kAway : Fate::kLost;
}

Stamp HeldFile::stamp() const { return StampOf(file_).value_or(Stamp()); }

}  // namespace levin
