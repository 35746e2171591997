#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "config/io/atomic_file.h"
#include "config/io/text.h"

namespace levin {

// Where a result goes. A file appears only on Finish, and then whole; a link to it stays a link.
// Every method throws InputError.
class Destination {
 public:
  // An empty path is standard output.
  explicit Destination(std::filesystem::path path, Encoding encoding = Encoding::kUtf8);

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

// Writes a whole Destination at once.
void WriteFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace levin
