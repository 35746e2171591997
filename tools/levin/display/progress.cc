#include "tools/levin/display/progress.h"

#include <algorithm>
#include <condition_variable>

#include "fmt/core.h"
#include "tools/levin/display/log.h"
#include "tools/levin/display/text.h"

namespace levin {
namespace {

std::string SweepTally(const Snapshot& snapshot, uint32_t sweep, size_t solved) {
  return fmt::format("sweep {}: {} of {} solved", sweep, solved, snapshot.problems.size());
}

std::string EventLine(const Snapshot& snapshot, const Event& event) {
  if (event.kind == "sweep") return SweepTally(snapshot, event.sweep, event.solved);
  if (event.kind == "idle") return "idle: nothing is left to gain";
  std::string line = fmt::format("{} {}", event.kind, event.id);
  if (event.kind == "promoted") {
    const LibraryEntry* entry = snapshot.library().Find(event.id);
    if (entry != nullptr) line += " : " + ToString(entry->function->type());
  } else if (event.kind == ToString(Status::kInvalid)) {
    const ProblemView* view = snapshot.Find(event.id);
    if (view != nullptr) line += ": " + view->problem->error;
  }
  return line;
}

}  // namespace

Progress::Progress(const Engine& engine, Style style,
                   std::optional<std::chrono::milliseconds> time_limit)
    : engine_(engine),
      style_(style),
      time_limit_(time_limit),
      steps_at_start_(engine.snapshot()->steps) {
  Note(*engine.snapshot(), {});
  if (style == Style::kLiveLine) {
    redrawer_ = std::jthread([this](const std::stop_token& stop) { Redraw(stop); });
  }
}

Progress::~Progress() {
  redrawer_ = {};
  EraseLine();
}

void Progress::Note(const Snapshot& snapshot, std::span<const Event> events) {
  for (const std::string& warning : snapshot.warnings) {
    if (std::ranges::count(warnings_, warning) == 0) Print(warning, true);
  }
  warnings_ = snapshot.warnings;
  for (const Event& event : events) {
    if (style_ == Style::kEveryEvent || event.kind == "promoted" ||
        (style_ == Style::kSweeps && event.kind == "sweep")) {
      Print(EventLine(snapshot, event), false);
    }
  }
}

void Progress::Print(const std::string& message, bool is_warning) {
  const std::lock_guard lock(mutex_);
  EraseLine();
  (is_warning ? LogWarning : Log)(message);
}

void Progress::Redraw(const std::stop_token& stop) {
  std::condition_variable_any never;
  std::unique_lock lock(mutex_);
  while (!never.wait_for(lock, stop, std::chrono::milliseconds(200),
                         [&stop] { return stop.stop_requested(); })) {
    // Wrapping is off while the line is written, or a narrow terminal would scroll.
    LogRaw(fmt::format("\r\x1b[?7l{}\x1b[K\x1b[?7h", LiveLine()));
    line_is_drawn_ = true;
  }
}

std::string Progress::LiveLine() const {
  using Seconds = std::chrono::duration<double>;
  const std::shared_ptr<const Snapshot> snapshot = engine_.snapshot();
  const Seconds elapsed = std::chrono::steady_clock::now() - start_;
  const auto steps =
      static_cast<double>(std::max(snapshot->steps, steps_at_start_) - steps_at_start_);
  const Seconds shown =
      time_limit_ ? std::max<Seconds>(Seconds(0), *time_limit_ - elapsed) : elapsed;
  return fmt::format("{}, {} steps/s, {} {}",
                     SweepTally(*snapshot, snapshot->sweeps, snapshot->count(Status::kSolved)),
                     FormatCount(steps / elapsed.count()), FormatSeconds(shown.count()),
                     time_limit_ ? "left" : "so far");
}

void Progress::EraseLine() {
  if (std::exchange(line_is_drawn_, false)) LogRaw("\r\x1b[K");
}

}  // namespace levin
