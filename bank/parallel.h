#pragma once

#include <cstddef>
#include <functional>

namespace levin {

// Calls work(0) to work(count - 1), on several threads if there are enough to be worth it.
void ForEachInParallel(size_t count, int threads, const std::function<void(size_t)>& work);

}  // namespace levin
