#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "bank/store/event.h"
#include "bank/store/rows.h"
#include "scheduler/engine/snapshot.h"

namespace levin {

// Writes a bank's history: it numbers events, and says each problem's status once.
class EventLog {
 public:
  // Fills in the figures of the bank at this moment.
  using Measure = std::function<void(Event&)>;

  EventLog(uint64_t last_event, std::map<std::string, Announcement> announced, Measure measure);

  void Add(std::string_view kind, std::string_view id = {});
  // Adds the problem's status, unless that was the last thing said of its revision, or its tests
  // are still running.
  bool Announce(const ProblemView& view);
  // The status that was last said of the problem's revision, or else kUnsolved.
  Status LastStatus(const Problem& problem) const;
  // For a problem that has gone, so that it is announced again if it comes back.
  void Forget(const std::string& id);
  void ForgetUnless(const std::function<bool(const std::string& id)>& is_present);

  uint64_t last_event() const { return last_event_; }
  size_t new_events() const { return events_.size(); }
  // Hand over what is new since the last call.
  std::vector<Event> TakeEvents();
  std::map<std::string, Announcement> TakeAnnouncements();

 private:
  uint64_t last_event_;
  std::map<std::string, Announcement> announced_;
  Measure measure_;
  std::vector<Event> events_;
  std::map<std::string, Announcement> changed_;
};

}  // namespace levin
