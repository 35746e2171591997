#pragma once

#include <cstdint>
#include <string>

namespace levin {

// What a person has decided about a problem or a function.
struct Decision {
  enum class Kind : uint8_t { kPin, kUnpin, kRename, kForget };

  Kind kind = Kind::kPin;
  // A problem's id, or a function's name.
  std::string word;
  // For kRename.
  std::string new_name;
};

}  // namespace levin
