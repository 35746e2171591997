// Runs programs on problems' tests.
#pragma once

#include <atomic>
#include <cassert>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "bank/problem.h"
#include "interpreter/term.h"

namespace levin {

// One program on one problem's tests. One thread at a time runs it, and any may ask if it is done.
class TestRun {
 public:
  TestRun(ProblemPtr problem, Term program);

  // Runs as many tests as take well under a millisecond.
  void RunBriefly();
  // Runs one more, which may take kDefaultStepLimit. Requires that it is not done.
  void RunNext();

  bool done() const { return next_ == problem_->tests.size(); }
  // Indexes of tests. Requires that it is done.
  const std::vector<uint32_t>& failed() const {
    assert(done());
    return failed_;
  }

 private:
  void Record(Value value);

  ProblemPtr problem_;
  Term program_;
  std::vector<uint32_t> failed_;
  bool gave_up_ = false;
  std::atomic<uint32_t> next_ = 0;
};

// Finishes slow runs on a thread of its own. They take turns, a test at a time, and one that no
// one else holds is dropped. Destruction waits for the test in hand.
class TestRunner {
 public:
  // `on_done` is called on that thread.
  explicit TestRunner(std::function<void()> on_done) : on_done_(std::move(on_done)) {}

  void Add(std::weak_ptr<TestRun> run);

 private:
  void Work(const std::stop_token& stop);

  std::function<void()> on_done_;
  std::mutex mutex_;
  std::condition_variable_any added_;
  std::deque<std::weak_ptr<TestRun>> line_;  // Guarded by mutex_.
  std::jthread thread_;
};

}  // namespace levin
