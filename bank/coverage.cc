#include "bank/coverage.h"

#include <fmt/format.h>

#include <system_error>

#include "config/io/text.h"

namespace levin {

std::vector<std::string> Coverage::Warnings() const {
  constexpr size_t kMostNamed = 10;
  if (missing) return {"the bank has vanished; what was learnt from it is kept"};
  std::vector<std::string> warnings;
  for (const auto& [path, cause] : unreadable) {
    if (warnings.size() == kMostNamed) {
      warnings.push_back(fmt::format("cannot read {} more", unreadable.size() - kMostNamed));
      break;
    }
    warnings.push_back(fmt::format("cannot read {}: {}", EscapeInvalidUtf8(path),
                                   std::generic_category().message(cause)));
  }
  if (full) warnings.emplace_back("new files are left out, since the bank is full; raise `memory`");
  return warnings;
}

}  // namespace levin
