#include "scheduler/work/dispatcher.h"

#include <algorithm>
#include <cassert>

#include "scheduler/work/budget.h"

namespace levin {
namespace {

bool IsSplit(const Job& job) { return job.steps >= budget::kSplitSteps; }

bool MayRunAt(size_t site, const Job& job) {
  return site == 0 || job.steps >= budget::kRemoteSteps;
}

size_t PartOf(const Assignment& assignment) {
  return assignment.kind == Assignment::Kind::kShare ? assignment.share + 1 : 0;
}

bool IsMiss(const Candidate& found) { return found.verdict.fit == Verdict::Fit::kMiss; }

bool HasSite(const std::vector<size_t>& sites, size_t site) {
  return std::ranges::find(sites, site) != sites.end();
}

}  // namespace

void Dispatcher::Add(JobPtr job) {
  assert(!jobs_.contains(job->ticket) && !job->searches.empty());
  Entry& entry = jobs_[job->ticket];
  for (const Job::Search& search : job->searches) {
    if (entry.stages.empty() || IsSplit(*job)) entry.stages.emplace_back().attempt = ++attempts_;
    uint64_t& bytes = entry.stages.back().table_bytes;
    bytes = std::max<uint64_t>(bytes, search.effort.table_bytes);
  }
  entry.job = std::move(job);
}

Outcome Dispatcher::Remove(const Ticket& ticket) {
  Entry entry = std::move(jobs_.extract(ticket).mapped());
  for (Stage& stage : entry.stages) Evict(stage);
  if (!entry.done()) {
    entry.outcome.stopped = true;
    for (auto& [position, outcome] : entry.early) entry.outcome.Append(std::move(outcome));
  }
  return std::move(entry.outcome);
}

size_t Dispatcher::CountDone(size_t limit) const {
  size_t count = 0;
  for (auto job = jobs_.begin(); count < limit && job != jobs_.end() && job->second.done(); ++job) {
    ++count;
  }
  return count;
}

std::optional<Assignment> Dispatcher::Take(size_t site, uint64_t max_wait) {
  for (auto& [ticket, entry] : jobs_) {
    if (ticket.wait > max_wait) break;
    if (!MayRunAt(site, *entry.job)) continue;
    for (size_t search = entry.next.first; search < entry.stages.size(); ++search) {
      if (auto assignment = TakeFrom(site, entry, search)) return assignment;
    }
  }
  return std::nullopt;
}

std::optional<Assignment> Dispatcher::TakeFrom(size_t site, Entry& entry, size_t search) {
  Stage& stage = entry.stages[search];
  const Position position = {search, stage.parts_taken};
  if (position > entry.last || stage.parts_taken > stage.share_count.value_or(0)) return {};
  auto assignment = Assign(site, entry, position);
  if (assignment) stage.running[stage.parts_taken++] = {site};
  return assignment;
}

std::optional<Assignment> Dispatcher::TakeOver(size_t site) {
  if (sites_.size() == 1) return std::nullopt;
  bool is_first = true;
  for (auto& [ticket, entry] : jobs_) {
    if (entry.done()) continue;
    const bool holds_up_line = std::exchange(is_first, false);
    if (!MayRunAt(site, *entry.job)) continue;
    for (size_t search = entry.next.first; search < entry.stages.size(); ++search) {
      const Stage& stage = entry.stages[search];
      const bool has_shares_left = IsSplit(*entry.job) && stage.parts_taken > 0 &&
                                   stage.parts_taken <= stage.share_count.value_or(1) &&
                                   Position(search, stage.parts_taken) <= entry.last;
      std::optional<Assignment> assignment;
      if (has_shares_left) assignment = Assign(site, entry, {search, 0});
      if (!assignment && holds_up_line) assignment = Repeat(site, entry, search);
      if (assignment) return assignment;
    }
  }
  return std::nullopt;
}

std::optional<Assignment> Dispatcher::Repeat(size_t site, Entry& entry, size_t search) {
  Stage& stage = entry.stages[search];
  for (auto& [part, sites] : stage.running) {
    // This process is the last resort, since a job ends with it anyway.
    if (HasSite(sites, site) || (site != 0 && sites.size() > 1)) continue;
    if (Position(search, part) > entry.last) break;
    const bool has_tables = HasSite(stage.sites, site);
    if (!has_tables && part != 0 && site != 0) break;
    auto assignment = Assign(site, entry, {search, has_tables ? part : 0});
    if (assignment && PartOf(*assignment) == part) sites.push_back(site);
    return assignment;
  }
  return std::nullopt;
}

std::optional<Assignment> Dispatcher::Assign(size_t site, Entry& entry, Position position) {
  const auto [search, part] = position;
  Stage& stage = entry.stages[search];
  const Ticket& ticket = entry.job->ticket;
  auto& attempts = sites_[site].attempts;
  const auto resident = attempts.find(stage.attempt);
  Assignment assignment{.job = nullptr, .search = search, .attempt = stage.attempt};
  if (part == 0) {
    if (resident != attempts.end()) return std::nullopt;
    if (!HasRoom(site, ticket, budget::AttemptBytes(stage.table_bytes))) return std::nullopt;
    attempts[stage.attempt] = {.ticket = ticket, .table_bytes = stage.table_bytes, .running = 1};
    stage.sites.push_back(site);
    if (IsSplit(*entry.job)) assignment.kind = Assignment::Kind::kPrepare;
  } else {
    if (resident == attempts.end() || !resident->second.prepared) return std::nullopt;
    // The tables came with room for one share.
    if (resident->second.running > 0 &&
        !HasRoom(site, ticket, budget::ShareBytes(stage.table_bytes))) {
      return std::nullopt;
    }
    ++resident->second.running;
    assignment.kind = Assignment::Kind::kShare;
    assignment.share = part - 1;
  }
  assignment.job = entry.job;
  return assignment;
}

bool Dispatcher::HasRoom(size_t site, const Ticket& ticket, uint64_t bytes) const {
  if (sites_[site].attempts.empty()) return true;
  // Only work that is no less urgent than any other here may use the reserve.
  bool may_use_reserve = true;
  for (const auto& [attempt, residence] : sites_[site].attempts) {
    bytes += residence.table_bytes +
             std::max<size_t>(residence.running, 1) * budget::ShareBytes(residence.table_bytes);
    if (residence.ticket < ticket) may_use_reserve = false;
  }
  const uint64_t room = budget::RoomBytes(memory_, site == 0 ? bank_bytes_ : 0);
  const uint64_t reserve = std::min(budget::AttemptBytes(budget::MaxTableBytes(memory_)), room / 3);
  return bytes + (may_use_reserve ? 0 : reserve) <= room;
}

const Dispatcher::Stage* Dispatcher::FindStage(const Assignment& assignment) const {
  const auto job = jobs_.find(assignment.job->ticket);
  if (job == jobs_.end() || job->second.job != assignment.job) return nullptr;
  return &job->second.stages[assignment.search];
}

bool Dispatcher::IsWanted(const Assignment& assignment) const {
  const Stage* stage = FindStage(assignment);
  if (stage == nullptr || stage->sites.empty()) return false;
  if (Position(assignment.search, PartOf(assignment)) > jobs_.at(assignment.job->ticket).last) {
    return false;
  }
  return assignment.kind == Assignment::Kind::kPrepare ||
         stage->running.contains(PartOf(assignment));
}

void Dispatcher::Finish(size_t site, const Assignment& assignment, Outcome outcome) {
  Residence& residence = sites_[site].attempts.at(assignment.attempt);
  --residence.running;
  if (assignment.kind == Assignment::Kind::kPrepare) residence.prepared = !outcome.stopped;
  ReleaseIfUnused(site, assignment.attempt);
  if (FindStage(assignment) == nullptr) return;

  Entry& entry = jobs_.at(assignment.job->ticket);
  const Position position = {assignment.search, PartOf(assignment)};
  if (position > entry.last || !entry.stages[position.first].running.contains(position.second)) {
    return;
  }
  if (outcome.stopped) {
    entry.early.emplace(Position(kNoPosition.first, entry.early.size()), std::move(outcome));
    return;
  }
  Record(entry, position, std::move(outcome));
  for (size_t search = 0; search < entry.stages.size(); ++search) {
    Stage& stage = entry.stages[search];
    const bool finished =
        stage.running.empty() && stage.parts_taken > stage.share_count.value_or(0);
    if (finished || entry.done() || search > entry.last.first) Evict(stage);
  }
}

void Dispatcher::Record(Entry& entry, Position position, Outcome outcome) {
  Stage& stage = entry.stages[position.first];
  stage.running.erase(position.second);
  if (position.second == 0) {
    stage.share_count = outcome.share_count;
  } else {
    outcome.finished = {ShareIdOf(position.first, position.second)};
    outcome.finished_steps = outcome.steps;
    if (std::ranges::all_of(outcome.found, IsMiss)) entry.barren.push_back(outcome.finished[0]);
  }
  if (outcome.Settles(*entry.job)) entry.last = position;
  entry.early.emplace(position, std::move(outcome));
  while (!entry.done()) {
    auto part = entry.early.extract(entry.next);
    if (part.empty()) break;
    entry.outcome.Append(std::move(part.mapped()));
    auto& [search, number] = entry.next;
    if (number++ < *entry.stages[search].share_count) continue;
    entry.outcome.finished.push_back(ShareIdOf(search, 0));
    entry.next = {search + 1, 0};
  }
}

void Dispatcher::Evict(Stage& stage) {
  for (const size_t site : std::exchange(stage.sites, {})) {
    sites_[site].attempts.at(stage.attempt).wanted = false;
    ReleaseIfUnused(site, stage.attempt);
  }
}

void Dispatcher::ReleaseIfUnused(size_t site, uint64_t attempt) {
  const Residence& residence = sites_[site].attempts.at(attempt);
  if (residence.wanted || residence.running > 0) return;
  if (residence.prepared) sites_[site].released.push_back(attempt);
  sites_[site].attempts.erase(attempt);
}

std::vector<uint64_t> Dispatcher::TakeReleased(size_t site) {
  return std::exchange(sites_[site].released, {});
}

}  // namespace levin
