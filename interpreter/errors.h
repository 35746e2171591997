#pragma once

#include <stdexcept>

namespace levin {

// Something that a user gave us is wrong. The message names the cause in the user's terms.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The state directory cannot be used: it is locked, damaged, too new or full.
class StateError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace levin
