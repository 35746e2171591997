#include "bank/watcher.h"

#include <sys/inotify.h>

#include <algorithm>
#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <chrono>
#include <cstring>
#include <ctime>
#include <map>
#include <thread>
#include <utility>

#include "bank/file_names.h"

namespace levin {
namespace {

using WatchClock = std::chrono::steady_clock;

// How long a file that has gone, or is being written, is given to take its final form.
constexpr std::chrono::milliseconds kSettleTime(250);
// Between whole scans there is at least kScanPeriod, and kScanRestRatio times what one costs.
constexpr std::chrono::seconds kScanPeriod(1);
constexpr int kScanRestRatio = 500;

constexpr uint32_t kWatchedEvents = IN_CREATE | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_MOVE |
                                    IN_DELETE | IN_MOVE_SELF | IN_DELETE_SELF | IN_ONLYDIR;

std::chrono::nanoseconds WatcherCpuTime() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

// Between batches the watcher hears of newer files, and can be stopped.
bool OneBatch() { return false; }

}  // namespace

class BankWatcher::Impl {
 public:
  Impl(BankScanner scanner, Listener listener)
      : scanner_(std::move(scanner)), listener_(std::move(listener)) {
    // If the user has no inotify instances left, the scans still see everything.
    if (const int descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC); descriptor >= 0) {
      events_.assign(descriptor);
      AwaitEvents();
    }
    AwaitWork();
    thread_ = std::thread([this] { context_.run(); });
  }
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  ~Impl() {
    context_.stop();
    thread_.join();
  }

  void Reread(BankScanner::Paths files, std::function<void()> then) {
    boost::asio::post(context_, [this, files = std::move(files), then = std::move(then)] {
      Report(scanner_.Reread(files, OneBatch));
      AwaitWork();
      then();
    });
  }

 private:
  void AwaitEvents() {
    events_.async_read_some(boost::asio::buffer(buffer_),
                            [this](boost::system::error_code error, size_t size) {
                              if (error) return;
                              NoteEvents(size);
                              AwaitWork();
                              AwaitEvents();
                            });
  }

  void AwaitWork() {
    WatchClock::time_point next = scanner_.has_more() ? WatchClock::now() : next_scan_;
    for (const auto& [path, due] : due_) next = std::min(next, due);
    timer_.expires_at(next);
    timer_.async_wait([this](boost::system::error_code cancelled) {
      if (cancelled) return;
      DoDueWork();
      AwaitWork();
    });
  }

  void NoteEvents(size_t size) {
    inotify_event event{};
    for (size_t offset = 0; offset < size; offset += sizeof event + event.len) {
      std::memcpy(&event, &buffer_[offset], sizeof event);
      const std::string_view name = event.len == 0 ? "" : &buffer_[offset + sizeof event];
      const auto directory = directories_.find(event.wd);
      if (directory != directories_.end() && !name.empty()) {
        if (!name.starts_with('.')) NoteEvent(JoinPath(directory->second, name), event.mask);
      } else if ((event.mask & IN_IGNORED) == 0) {
        // Events were lost, or a directory itself has gone.
        ScanWithin(kSettleTime);
      }
    }
  }

  void NoteEvent(const std::string& path, uint32_t mask) {
    const bool arrived = (mask & (IN_CREATE | IN_MOVED_TO)) != 0;
    const std::optional<Stamp> stamp = arrived ? StampOf(scanner_.root() / path) : std::nullopt;
    const auto now = WatchClock::now();
    if (stamp && stamp->is_directory) {
      ScanWithin({});
    } else if ((mask & IN_ISDIR) != 0) {
      ScanWithin(kSettleTime);
    } else if (IsSettingsFile(path)) {
      // Half of the settings, or none, would be valid and would disturb every problem.
      due_[path] = now + kSettleTime;
    } else if (IsProblemFile(path)) {
      // A new file that already has contents is a link, and no close will follow.
      const bool complete = (mask & IN_CLOSE_WRITE) != 0 || (stamp && stamp->size > 0);
      due_[path] = complete ? now : now + kSettleTime;
    }
  }

  void ScanWithin(WatchClock::duration delay) {
    next_scan_ = std::min(next_scan_, WatchClock::now() + delay);
  }

  void DoDueWork() {
    const auto now = WatchClock::now();
    BankScanner::Paths ready;
    BankScanner::Paths busy;
    for (const auto& [path, due] : due_) (due <= now ? ready : busy).insert(path);
    for (const std::string& path : ready) due_.erase(path);
    if (std::erase_if(ready, IsSettingsFile) > 0) next_scan_ = now;
    if (!ready.empty() || scanner_.has_more()) Report(scanner_.Reread(ready, OneBatch));
    if (next_scan_ <= now) Report(ScanAndWatch(busy));
  }

  BankChanges ScanAndWatch(const BankScanner::Paths& busy) {
    const auto start = WatcherCpuTime();
    const std::map<int, std::string> old = std::exchange(directories_, {});
    const auto watch_directory = [this](const std::string& directory) {
      const int watch = inotify_add_watch(events_.native_handle(),
                                          (scanner_.root() / directory).c_str(), kWatchedEvents);
      if (watch >= 0) directories_[watch] = directory;
    };
    BankChanges changes = scanner_.Scan(busy, watch_directory, OneBatch);
    for (const auto& [watch, directory] : old) {
      if (!directories_.contains(watch)) inotify_rm_watch(events_.native_handle(), watch);
    }
    // Only a scan that found nothing tells what looking costs.
    if (changes.empty()) {
      rest_ =
          std::max<WatchClock::duration>(kScanPeriod, (WatcherCpuTime() - start) * kScanRestRatio);
    } else if (changes.coverage && changes.coverage->missing) {
      rest_ = kScanPeriod;
    }
    next_scan_ = WatchClock::now() + rest_;
    return changes;
  }

  void Report(BankChanges changes) {
    if (!changes.empty()) listener_(std::move(changes));
  }

  BankScanner scanner_;
  Listener listener_;
  std::array<char, size_t{64} << 10> buffer_{};
  // The directory of each inotify watch.
  std::map<int, std::string> directories_;
  // When to read each file that has had an event.
  std::map<std::string, WatchClock::time_point> due_;
  WatchClock::time_point next_scan_ = WatchClock::now();
  WatchClock::duration rest_ = kScanPeriod;

  boost::asio::io_context context_{1};
  boost::asio::posix::stream_descriptor events_{context_};
  boost::asio::steady_timer timer_{context_};
  std::thread thread_;
};

BankWatcher::BankWatcher(BankScanner scanner, Listener listener)
    : impl_(std::make_unique<Impl>(std::move(scanner), std::move(listener))) {}

BankWatcher::~BankWatcher() = default;

void BankWatcher::Reread(BankScanner::Paths files, std::function<void()> then) {
  impl_->Reread(std::move(files), std::move(then));
}

}  // namespace levin
