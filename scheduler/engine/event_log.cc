#include "scheduler/engine/event_log.h"

#include <chrono>
#include <utility>

namespace levin {

EventLog::EventLog(uint64_t last_event, std::map<std::string, Announcement> announced,
                   Measure measure)
    : last_event_(last_event), announced_(std::move(announced)), measure_(std::move(measure)) {}

void EventLog::Add(std::string_view kind, std::string_view id) {
  Event& event = events_.emplace_back();
  event.seq = ++last_event_;
  event.time =
      std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  event.kind = kind;
  event.id = id;
  measure_(event);
}

bool EventLog::Announce(const ProblemView& view) {
  if (view.testing) return false;
  Announcement now = {view.problem->revision, std::string(ToString(view.status))};
  Announcement& last = announced_[view.id()];
  if (last == now) return false;
  Add(now.status, view.id());
  changed_[view.id()] = last = std::move(now);
  return true;
}

Status EventLog::LastStatus(const Problem& problem) const {
  const auto said = announced_.find(problem.id);
  if (said == announced_.end() || said->second.revision != problem.revision)
    return Status::kUnsolved;
  return ParseStatus(said->second.status).value_or(Status::kUnsolved);
}

void EventLog::Forget(const std::string& id) {
  if (announced_.erase(id) > 0) changed_[id] = {};
}

void EventLog::ForgetUnless(const std::function<bool(const std::string& id)>& is_present) {
  std::vector<std::string> gone;
  for (const auto& [id, said] : announced_) {
    if (!is_present(id)) gone.push_back(id);
  }
  for (const std::string& id : gone) Forget(id);
}

std::vector<Event> EventLog::TakeEvents() { return std::exchange(events_, {}); }

std::map<std::string, Announcement> EventLog::TakeAnnouncements() {
  return std::exchange(changed_, {});
}

}  // namespace levin
