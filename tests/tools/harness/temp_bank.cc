#include "tests/tools/harness/temp_bank.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

namespace levin::test {

TempBank::TempBank(std::initializer_list<File> files) {
  std::string pattern = std::filesystem::temp_directory_path() / "levin-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), pattern);
  }
  root_ = pattern;
  for (const auto& [name, content] : files) Write(name, content);
}

TempBank::~TempBank() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string TempBank::Write(std::string_view name, std::string_view content) {
  const std::filesystem::path file = root_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

void TempBank::Replace(std::string_view name, std::string_view content) {
  std::filesystem::rename(Write(".draft", content), root_ / name);
}

std::string TempBank::Read(std::string_view name) const {
  std::ostringstream content;
  content << std::ifstream(root_ / name, std::ios::binary).rdbuf();
  return content.str();
}

}  // namespace levin::test
