#pragma once

#include <cstdint>
#include <optional>

#include "interpreter/datum.h"
#include "interpreter/function.h"

namespace levin {

struct SampleCall {
  Term call;
  Datum value;
  Type type;
};

// A short call that shows what `function` does, the same every time. Its function arguments are
// built-ins. Nothing if every call that was tried fails.
std::optional<SampleCall> FindSampleCall(const FunctionPtr& function, uint64_t seed = 0);

}  // namespace levin
