#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "scheduler/engine/engine.h"

namespace levin {

// Tells standard error how a run is going, until it is destroyed.
class Progress {
 public:
  // Promotions and warnings are logged in every style.
  enum class Style : uint8_t {
    kTerse,
    kLiveLine,  // One line, redrawn in place. Only for a terminal.
    kSweeps,
    kEveryEvent,
  };

  Progress(const Engine& engine, Style style, std::optional<std::chrono::milliseconds> time_limit);
  ~Progress();

  // An Engine::Listener.
  void Note(const Snapshot& snapshot, std::span<const Event> events);

 private:
  void Redraw(const std::stop_token& stop);
  std::string LiveLine() const;
  void Print(const std::string& message, bool is_warning);
  void EraseLine();

  const Engine& engine_;
  const Style style_;
  const std::optional<std::chrono::milliseconds> time_limit_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const uint64_t steps_at_start_;
  std::vector<std::string> warnings_;

  std::mutex mutex_;
  bool line_is_drawn_ = false;  // Guarded by mutex_.
  std::jthread redrawer_;
};

}  // namespace levin
