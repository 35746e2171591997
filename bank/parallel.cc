#include "bank/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace levin {

void ForEachInParallel(size_t count, int threads, const std::function<void(size_t)>& work) {
  constexpr size_t kItemsPerThread = 100;
  constexpr int kMostThreads = 8;
  std::atomic<size_t> next = 0;
  const auto run = [&] {
    for (size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> helpers;
  for (int i = 1; i < std::min(threads, kMostThreads) && i * kItemsPerThread < count; ++i) {
    helpers.push_back(std::async(std::launch::async, run));
  }
  run();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace levin
