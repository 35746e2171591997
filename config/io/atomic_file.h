#pragma once

#include <filesystem>
#include <string_view>

#include "config/io/file_descriptor.h"

namespace levin {

// A file that appears whole or not at all. It is written under a hidden name, which is removed
// unless the file is committed. Every method throws std::system_error.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void Write(std::string_view bytes);
  // Waits until the bytes would outlast a power cut.
  void Sync();

  // These two commit the file. One fails if the name is taken; the other takes the place of any
  // file there, and its mode.
  void Create();
  void Replace();

 private:
  std::filesystem::path path_;
  std::filesystem::path hidden_;
  FileDescriptor file_;
};

}  // namespace levin
