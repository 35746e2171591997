#pragma once

#include <cstddef>
#include <functional>

namespace levin {

// Calls read(0) to read(count - 1), on several threads if there are enough files to be worth it.
void ReadInParallel(size_t count, int threads, const std::function<void(size_t)>& read);

}  // namespace levin
