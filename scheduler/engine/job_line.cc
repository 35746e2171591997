#include "scheduler/engine/job_line.h"

#include <algorithm>
#include <iterator>

#include "scheduler/work/budget.h"

namespace levin {

size_t JobLine::Tickets::InFlight(Pass pass) const {
  return std::ranges::count(flying, pass, &Ticket::pass);
}

void JobLine::Enqueue(Tickets& tickets, Ticket ticket, uint64_t steps) {
  // A level that overlaps the last comes after it, however the weight has changed.
  for (const Ticket& earlier : tickets.flying) {
    if (earlier.pass == ticket.pass) ticket.wait = std::max(ticket.wait, earlier.wait + 1);
  }
  tickets.waiting.push_back(ticket);
  waiting_.emplace(ticket, steps);
}

void JobLine::Withdraw(Tickets& tickets) {
  for (const Ticket& ticket : std::exchange(tickets.waiting, {})) waiting_.erase(ticket);
}

std::optional<std::pair<Ticket, uint64_t>> JobLine::NextToLaunch() const {
  if (waiting_.empty()) return std::nullopt;
  const auto& [ticket, steps] = *waiting_.begin();
  const size_t ahead = std::distance(flights_.begin(), flights_.lower_bound(ticket));
  if (ahead >= budget::Window(steps)) return std::nullopt;
  return std::pair(ticket, steps);
}

void JobLine::Launch(Tickets& tickets, JobPtr job, uint64_t version) {
  flights_[job->ticket] = {job->steps, version, job->prices, !job->skipped.empty()};
  tickets.flying.push_back(job->ticket);
  pool_.Add(std::move(job));
}

JobLine::Flight JobLine::Land(Tickets& tickets, const Ticket& ticket) {
  std::erase(tickets.flying, ticket);
  return flights_.extract(ticket).mapped();
}

void JobLine::Cancel(Tickets& tickets, std::optional<Pass> pass, uint64_t from_wait) {
  for (const Ticket& ticket : std::vector(tickets.flying)) {
    if (ticket.pass != pass.value_or(ticket.pass) || ticket.wait < from_wait) continue;
    Land(tickets, ticket);
    pool_.Remove(ticket);
  }
}

const Ticket* JobLine::NextTicket() const {
  return flights_.empty() ? nullptr : &flights_.begin()->first;
}

std::optional<uint64_t> JobLine::NextSteps() const {
  return flights_.empty() ? std::nullopt : std::optional(flights_.begin()->second.steps);
}

std::vector<Ticket> JobLine::Replaceable() const {
  std::vector<Ticket> tickets;
  for (size_t position = 0; const auto& [ticket, flight] : flights_) {
    if (++position > budget::kJobsKept && flight.steps < budget::kReplanSteps)
      tickets.push_back(ticket);
  }
  return tickets;
}

}  // namespace levin
