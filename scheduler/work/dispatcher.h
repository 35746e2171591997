#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "scheduler/work/job.h"

namespace levin {

// Splits jobs into assignments, hands those out on demand within each process's memory, and puts
// their outcomes together. Who runs what, and when, has no effect on a job's outcome: that is its
// parts' outcomes in order, up to the first that settles it.
//
// A site is a process, and site 0 is this one. The dispatcher runs nothing and is not thread-safe.
class Dispatcher {
 public:
  static constexpr uint64_t kAnyWait = std::numeric_limits<uint64_t>::max();

  explicit Dispatcher(size_t site_count) : sites_(site_count) {}

  // The cap on each site's process, and how much of that the bank takes at site 0.
  void SetMemory(uint64_t memory, uint64_t bank_bytes = 0) {
    memory_ = memory;
    bank_bytes_ = bank_bytes;
  }

  // Requires a ticket that no job on the dispatcher has.
  void Add(JobPtr job);
  // Takes a job off the dispatcher, and returns all that it has found so far.
  Outcome Remove(const Ticket& ticket);
  bool IsDone(const Ticket& ticket) const { return jobs_.at(ticket).done(); }
  // The shares of a job that have ended and found no program, so that losing them loses nothing.
  const std::vector<ShareId>& BarrenShares(const Ticket& ticket) const {
    return jobs_.at(ticket).barren;
  }
  // How many jobs at the head of the line are done, counting no further than `limit`.
  size_t CountDone(size_t limit) const;

  // The most urgent work that `site` has room for, from the jobs that wait no more than `max_wait`.
  std::optional<Assignment> Take(size_t site, uint64_t max_wait = kAnyWait);
  // For a site that Take has left idle: work that other sites have started. The site prepares an
  // attempt again in order to take some of its shares, or repeats a part that holds up the line.
  std::optional<Assignment> TakeOver(size_t site);
  // False once an assignment's outcome is of no more use.
  bool IsWanted(const Assignment& assignment) const;
  // Every assignment must come back here. Only one that is not wanted may have been stopped, unless
  // the job is about to be removed.
  void Finish(size_t site, const Assignment& assignment, Outcome outcome);
  // The attempts whose tables the site should now free.
  std::vector<uint64_t> TakeReleased(size_t site);

 private:
  // A search's number, and a part of it: 0 prepares, and the shares follow.
  using Position = std::pair<size_t, size_t>;
  static constexpr Position kNoPosition = {std::numeric_limits<size_t>::max(), 0};

  // One attempt of a job, or the whole of a small job.
  struct Stage {
    uint64_t attempt = 0;
    uint64_t table_bytes = 0;
    // Known once it has been prepared somewhere.
    std::optional<size_t> share_count;
    size_t parts_taken = 0;
    // The sites that were given each unfinished part.
    std::map<size_t, std::vector<size_t>> running;
    // The sites that hold its tables.
    std::vector<size_t> sites;
  };
  struct Entry {
    JobPtr job;
    std::vector<Stage> stages;
    // `outcome` holds the parts before `next`. Those that finished out of turn wait in `early`.
    Outcome outcome;
    Position next = {0, 0};
    std::map<Position, Outcome> early;
    // The first part known to settle the job.
    Position last = kNoPosition;
    std::vector<ShareId> barren;

    bool done() const { return next > last || next.first == stages.size(); }
  };
  // An attempt's tables at one site.
  struct Residence {
    Ticket ticket;
    uint64_t table_bytes = 0;
    bool prepared = false;
    bool wanted = true;
    size_t running = 0;
  };
  struct Site {
    std::map<uint64_t, Residence> attempts;
    std::vector<uint64_t> released;
  };

  std::optional<Assignment> TakeFrom(size_t site, Entry& entry, size_t search);
  std::optional<Assignment> Repeat(size_t site, Entry& entry, size_t search);
  // Nothing if the site lacks the room, or is not ready for that part.
  std::optional<Assignment> Assign(size_t site, Entry& entry, Position position);
  bool HasRoom(size_t site, const Ticket& ticket, uint64_t bytes) const;
  const Stage* FindStage(const Assignment& assignment) const;
  static void Record(Entry& entry, Position position, Outcome outcome);
  void Evict(Stage& stage);
  void ReleaseIfUnused(size_t site, uint64_t attempt);

  uint64_t memory_ = 0;
  uint64_t bank_bytes_ = 0;
  uint64_t attempts_ = 0;
  std::map<Ticket, Entry> jobs_;
  std::vector<Site> sites_;
};

}  // namespace levin
