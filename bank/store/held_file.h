#pragma once

#include <cstdint>
#include <filesystem>

#include "bank/listing.h"
#include "config/io/file_descriptor.h"

namespace levin {

// Follows one file, to tell whether a path still leads to it.
class HeldFile {
 public:
  // From best to worst.
  enum class Fate : uint8_t {
    kInPlace,
    kAway,  // It exists, and nothing has taken its place.
    kLost,  // Deleted or replaced.
  };

  explicit HeldFile(std::filesystem::path path);

  Fate fate() const;
  // Of the file itself, wherever it is.
  Stamp stamp() const;

 private:
  std::filesystem::path path_;
  FileDescriptor file_;
};

}  // namespace levin
