#pragma once

#include <cstddef>

#include "absl/functional/function_ref.h"
#include "tools/levin/service/line_buffer.h"

namespace levin {

// Passes each line that `descriptor` gives to `take`, until the end or until `take` returns false.
// Standard output is flushed before each wait, so that a peer can converse a line at a time.
void ReadLines(int descriptor, size_t max_line_bytes,
               absl::FunctionRef<bool(const LineBuffer::Line&)> take);

}  // namespace levin
