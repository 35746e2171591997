#pragma once

#include <string>

#include "config/io/text.h"

namespace levin::test {

// The message of the InputError that `action` throws, after "f:LINE: " if it has only a line.
template <typename Action>
std::string ErrorOf(Action action) {
  try {
    action();
  } catch (const LineError& error) {
    return error.line() == 0 ? error.what() : error.In("f");
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace levin::test
