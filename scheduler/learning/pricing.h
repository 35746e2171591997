#pragma once

#include <cstdint>
#include <memory>

#include "interpreter/vocabulary.h"

namespace levin {

// One search of an attempt, and its part of the budget.
struct Pricing {
  std::shared_ptr<const Vocabulary> vocabulary;
  double fraction = 1;
};

enum class Pass : uint8_t {
  // A task's next level.
  kDeep,
  // A cheap second look, after the library has changed.
  kLibrary,
  // A search for many tasks at once.
  kJoint,
};

}  // namespace levin
