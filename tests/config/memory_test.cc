#include "config/memory.h"

#include <atomic>
#include <cstdlib>
#include <thread>

#include "gtest/gtest.h"

namespace levin {
namespace {

void ReturnMemoryFromTwoThreadsAndExit() {
  std::atomic<int> ready = 0;
  const auto give_back = [&ready] {
    ++ready;
    while (ready < 2) {
      // Spins, since sleeping would let one thread finish first.
    }
    ReturnFreedMemoryIfNear(0);
  };
  std::thread other(give_back);
  give_back();
  other.join();
  std::_Exit(0);
}

// Only a process's first calls can race, and only where malloc is replaced, as it is by ASan.
TEST(MemoryDeathTest, ThreadsMayReturnMemoryAtOnce) {
  for (int process = 0; process < 20; ++process) {
    ASSERT_EXIT(ReturnMemoryFromTwoThreadsAndExit(), testing::ExitedWithCode(0), "");
  }
}

}  // namespace
}  // namespace levin
