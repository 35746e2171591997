#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace levin::test {

// A fresh directory, removed on destruction. Paths are strings, ready to be arguments.
class TempBank {
 public:
  using File = std::pair<std::string_view, std::string_view>;

  // Takes the name and content of each file to start with.
  TempBank(std::initializer_list<File> files = {});
  TempBank(const TempBank&) = delete;
  TempBank& operator=(const TempBank&) = delete;
  ~TempBank();

  std::string path() const { return root_; }
  std::string PathOf(std::string_view name) const { return root_ / name; }

  // Creates or replaces a file, and the folders above it. Returns its path.
  std::string Write(std::string_view name, std::string_view content);
  // The same in one step. If the test stalls halfway through Write, a daemon reads an empty file.
  void Replace(std::string_view name, std::string_view content);
  std::string Read(std::string_view name) const;

 private:
  std::filesystem::path root_;
};

}  // namespace levin::test
