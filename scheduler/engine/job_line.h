#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "scheduler/work/pool.h"

namespace levin {

// The jobs of single tasks, in order of their tickets. A job first waits, and is then in flight:
// planned, and in the pool.
class JobLine {
 public:
  // One task's tickets. Its owner keeps them, which saves the line a search among all tasks.
  struct Tickets {
    std::vector<Ticket> waiting;
    std::vector<Ticket> flying;

    size_t InFlight(Pass pass) const;
  };
  struct Flight {
    uint64_t steps = 0;
    // Of the library that all of it has had.
    uint64_t version = 0;
    std::shared_ptr<const PriceList> prices;
    // Whether an earlier run did a part of it.
    bool resumed = false;
  };

  explicit JobLine(Pool& pool) : pool_(pool) {}

  void Enqueue(Tickets& tickets, Ticket ticket, uint64_t steps);
  // Takes out those that wait.
  void Withdraw(Tickets& tickets);
  // The first job that waits, and its steps, if there is room for it in flight.
  std::optional<std::pair<Ticket, uint64_t>> NextToLaunch() const;

  void Launch(Tickets& tickets, JobPtr job, uint64_t version);
  // For a job that has left the pool.
  Flight Land(Tickets& tickets, const Ticket& ticket);
  // Cancels the jobs in flight, or those of one kind from some place in the line on.
  void Cancel(Tickets& tickets, std::optional<Pass> pass = std::nullopt, uint64_t from_wait = 0);

  const std::map<Ticket, Flight>& flights() const { return flights_; }
  // Of the first job in flight, if there is one.
  const Ticket* NextTicket() const;
  std::optional<uint64_t> NextSteps() const;
  // The jobs in flight that are worth planning again for a new library.
  std::vector<Ticket> Replaceable() const;

 private:
  Pool& pool_;
  std::map<Ticket, uint64_t> waiting_;
  std::map<Ticket, Flight> flights_;
};

}  // namespace levin
