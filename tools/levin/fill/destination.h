#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "config/io/atomic_file.h"
#include "config/io/text.h"

namespace levin {

// Where a filled table goes. A file appears only on Finish, and then whole. Every method throws
// InputError.
class Destination {
 public:
  // An empty path is standard output.
  Destination(std::filesystem::path path, Encoding encoding);

  // Takes whole characters of UTF-8.
  void Write(std::string_view text);
  void Finish();

 private:
  void Flush();
  template <typename Action>
  void Attempt(Action action) const;

  std::filesystem::path path_;
  Encoding encoding_;
  std::string pending_;
  std::optional<AtomicFile> file_;
  // For a pipe or a device, which cannot be replaced.
  std::ofstream device_;
};

}  // namespace levin
