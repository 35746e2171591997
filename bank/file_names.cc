#include "bank/file_names.h"

#include <fmt/format.h>

#include <algorithm>

#include "config/io/text.h"
#include "config/settings.h"

namespace levin {

std::string_view BaseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string JoinPath(std::string_view directory, std::string_view name) {
  std::string path(directory);
  if (!path.empty()) path += '/';
  return path += name;
}

bool IsProblemFile(std::string_view path) {
  const std::string_view name = BaseName(path);
  const std::string extension = LowerCase(name.substr(WithoutExtension(name).size()));
  return !name.starts_with('.') && !IsSettingsFile(name) &&
         std::ranges::find(kProblemExtensions, extension) != kProblemExtensions.end();
}

std::string_view WithoutExtension(std::string_view path) {
  const size_t dot = path.find_last_of("./");
  return dot == std::string_view::npos || path[dot] == '/' ? path : path.substr(0, dot);
}

std::string_view FaultInId(std::string_view id) {
  if (!IsUtf8(id) || id.find('\0') != std::string_view::npos) return "it is not a file name";
  const std::string parts = fmt::format("/{}/", id);
  if (id.starts_with('/') || parts.find("/../") != std::string::npos) return "it leaves the bank";
  if (parts.find("//") != std::string::npos || parts.find("/.") != std::string::npos) {
    return "no part of it may be empty or start with a dot";
  }
  return IsProblemFile(fmt::format("{}.yaml", id)) ? "" : "that is the name of the settings";
}

}  // namespace levin
