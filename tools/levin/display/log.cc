#include "tools/levin/display/log.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "spdlog/logger.h"
#include "spdlog/sinks/base_sink.h"
#include "tools/levin/display/text.h"

namespace levin {
namespace {

// Text on its way to standard error. Unlike spdlog's own queue, its thread is never joined, since
// it may be stuck in a write when the process should end.
class Outbox {
 public:
  static Outbox& Get() {
    static auto* outbox = new Outbox;
    return *outbox;
  }

  void Add(std::string_view text) {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(started_, true)) std::thread([this] { Deliver(); }).detach();
    if (dropped_ > 0 || waiting_.size() >= kMostBytes) {
      ++dropped_;
    } else {
      waiting_ += text;
    }
    busy_ = true;
    changed_.notify_all();
  }

  void Flush() {
    pollfd writable{.fd = STDERR_FILENO, .events = POLLOUT, .revents = 0};
    std::unique_lock lock(mutex_);
    while (!changed_.wait_for(lock, kPatience, [this] { return !busy_; }) &&
           poll(&writable, 1, 0) != 0) {
    }
  }

 private:
  static constexpr size_t kMostBytes = size_t{1} << 20;
  static constexpr std::chrono::milliseconds kPatience{150};

  static void WriteAll(std::string_view text) {
    while (!text.empty()) {
      const ssize_t count = write(STDERR_FILENO, text.data(), text.size());
      if (count < 0 && errno != EINTR) return;
      if (count > 0) text.remove_prefix(count);
    }
  }

  [[noreturn]] void Deliver() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [this] { return busy_; });
      std::string text = std::exchange(waiting_, {});
      if (const size_t dropped = std::exchange(dropped_, 0); dropped > 0) {
        text += "warning: the log was not being read, and lost " + Plural(dropped, "line") + '\n';
      }
      lock.unlock();
      WriteAll(text);
      lock.lock();
      busy_ = !waiting_.empty();
      changed_.notify_all();
    }
  }

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable changed_;
  std::string waiting_;
  size_t dropped_ = 0;
  bool busy_ = false;
  bool started_ = false;
};

class OutboxSink : public spdlog::sinks::base_sink<std::mutex> {
 protected:
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    LogRaw({line.data(), line.size()});
  }
  void flush_() override {}
};

spdlog::logger& Logger() {
  static spdlog::logger logger = [] {
    spdlog::logger made("levin", std::make_shared<OutboxSink>());
    made.set_pattern("%Y-%m-%d %T %v");
    return made;
  }();
  return logger;
}

}  // namespace

void Log(std::string_view message) { Logger().info(Printable(message)); }

void LogWarning(std::string_view message) { Logger().warn("warning: " + Printable(message)); }

void LogRaw(std::string_view text) { Outbox::Get().Add(text); }

void FlushLog() { Outbox::Get().Flush(); }

void QuietLog() { Logger().set_level(spdlog::level::warn); }

}  // namespace levin
