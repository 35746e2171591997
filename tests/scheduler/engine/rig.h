// What the tests of the planner and the bank's state have in common.
#pragma once

#include <fmt/format.h>

#include <chrono>
#include <functional>
#include <memory>
#include <semaphore>
#include <string>

#include "bank/problem.h"
#include "interpreter/hash.h"
#include "scheduler/work/pool.h"

namespace levin::test {

inline constexpr uint64_t kRigMemory = uint64_t{256} << 20;

// From numbers to what `output` gives. `more` is further lines of the file.
inline ProblemPtr NumberProblem(const std::string& id,
                                const std::function<int64_t(int64_t)>& output,
                                const std::string& more = "") {
  std::string text = "examples:\n";
  for (const int64_t n : {3, 17, 40, 58, 71, 96, 120, 233})
    text += fmt::format("- {{input: {}, output: {}}}\n", n, output(n));
  return std::make_shared<Problem>(ParseProblem(text + more, id + ".yaml", Scope()));
}

inline ProblemPtr EasyProblem(const std::string& id, int64_t addend, const std::string& more = "") {
  return NumberProblem(id, [=](int64_t n) { return n + addend; }, more);
}

inline ProblemPtr NoiseProblem(const std::string& id) {
  return NumberProblem(
      id, [&](int64_t n) { return static_cast<int64_t>(Mix(HashBytes(id), n) >> 40); });
}

// A real pool, with a way to sleep until it has news.
class RigPool {
 public:
  explicit RigPool(size_t threads = 1) { pool_.Configure(threads, kRigMemory, 0); }

  Pool& pool() { return pool_; }
  std::function<void()> Waker() {
    return [this] { woken_.release(); };
  }
  // Drives a JobPlanner or a BankState.
  void RunUntil(auto& driven, const std::function<bool()>& done) {
    for (bool more = driven.Advance(); !done(); more = driven.Advance()) {
      if (!more) static_cast<void>(woken_.try_acquire_for(std::chrono::milliseconds(5)));
    }
  }
  void RunUntilIdle(auto& driven) {
    RunUntil(driven, [&] { return driven.idle(); });
  }

 private:
  std::counting_semaphore<> woken_{0};
  Pool pool_{1, false, Waker()};
};

}  // namespace levin::test
