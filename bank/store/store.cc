#include "bank/store/store.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <limits>
#include <string>
#include <string_view>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "bank/store/files.h"
#include "interpreter/errors.h"
#include "interpreter/hash.h"

namespace levin {
namespace {

// SQLite checks its own structure, but would not notice a changed byte in a program.
uint64_t RecordChecksum(std::string_view key, std::string_view value) {
  return Mix(HashBytes(key), HashBytes(value));
}

RunState ReadRun(const Database& database) {
  RunState run;
  Statement row(database, "SELECT * FROM run");
  if (!row.Step()) return run;
  run.sweeps = row.Number(1);
  run.language = row.Number(2);
  run.primitives = row.Text(3);
  run.paused = row.Number(4) != 0;
  run.idle = row.Number(5) != 0;
  run.memory = row.Number(6);
  if (row.Has(7)) run.cpu_seconds = row.Real(7);
  for (Statement worker(database, "SELECT * FROM workers ORDER BY rank"); worker.Step();) {
    run.workers.push_back({.rank = static_cast<int>(worker.Number(0)),
                           .host = worker.Text(1),
                           .threads = static_cast<uint32_t>(worker.Number(2)),
                           .parts = worker.Number(3)});
  }
  return run;
}

void WriteRun(const Database& database, const RunState& run) {
  Statement(database, "REPLACE INTO run VALUES (1, ?, ?, ?, ?, ?, ?, ?)")
      .Bind(run.sweeps, run.language, run.primitives, run.paused, run.idle, run.memory,
            run.cpu_seconds)
      .Step();
  database.Execute("DELETE FROM workers");
  Statement put(database, "INSERT INTO workers VALUES (?, ?, ?, ?)");
  for (const WorkerView& worker : run.workers) {
    put.Bind(worker.rank, worker.host, worker.threads, worker.parts).Step();
  }
}

template <typename Number>
std::vector<Number> ReadNumbers(const Database& database, const std::string& text) {
  std::vector<Number> numbers;
  for (const auto word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    if (!absl::SimpleAtoi(word, &numbers.emplace_back())) {
      database.FailAsDamaged("a row of `progress` cannot be read");
    }
  }
  return numbers;
}

TaskProgress ReadProgress(const Database& database, const Statement& row) {
  TaskProgress progress;
  progress.spent = {static_cast<uint32_t>(row.Number(1)), row.Number(2), row.Real(3)};
  progress.rest_level = row.Number(4);
  progress.version = row.Number(5);
  progress.pass_steps = row.Number(6);
  progress.focus = ReadNumbers<uint32_t>(database, row.Text(7));
  progress.id = row.Text(8);
  const auto shelved = ReadNumbers<uint64_t>(database, row.Text(9));
  for (size_t i = 0; i + 3 <= shelved.size(); i += 3) {
    progress.shelved.push_back(
        {shelved[i], static_cast<uint32_t>(shelved[i + 1]), static_cast<uint32_t>(shelved[i + 2])});
  }
  if (!row.Has(10)) return progress;
  progress.spent.searched_bits = row.Number(10);
  if (row.Has(11)) progress.spent.first_solved_cpu_seconds = row.Real(11);
  const std::vector<std::string> jobs = absl::StrSplit(row.Text(12), ';', absl::SkipEmpty());
  for (const std::string& job : jobs) {
    const auto numbers = ReadNumbers<uint64_t>(database, job);
    if (numbers.size() < 2) database.FailAsDamaged("an unfinished job cannot be read");
    progress.unfinished.push_back(
        {numbers[0] != 0, numbers[1], {numbers.begin() + 2, numbers.end()}});
  }
  progress.part_steps = row.Number(13);
  return progress;
}

void WriteProgress(const Database& database, const std::map<uint64_t, TaskProgress>& changed) {
  Statement put(database,
                "REPLACE INTO progress VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  Statement erase(database, "DELETE FROM progress WHERE task = ?");
  for (const auto& [task, progress] : changed) {
    if (progress.id.empty()) {
      erase.Bind(task).Step();
      continue;
    }
    const std::string focus = fmt::to_string(fmt::join(progress.focus, " "));
    std::string shelved;
    for (const auto& [language, level, rest_level] : progress.shelved) {
      shelved += fmt::format("{} {} {} ", language, level, rest_level);
    }
    std::string unfinished;
    for (const auto& [is_pass, steps, shares] : progress.unfinished) {
      unfinished += fmt::format("{:d} {} {};", is_pass, steps, fmt::join(shares, " "));
    }
    const Spent& spent = progress.spent;
    put.Bind(task, spent.level, spent.steps, spent.cpu_seconds, progress.rest_level,
             progress.version, progress.pass_steps, focus, progress.id, shelved,
             spent.searched_bits, spent.first_solved_cpu_seconds, unfinished, progress.part_steps)
        .Step();
  }
}

void WriteLearned(const Database& database, const std::map<std::string, std::string>& changed) {
  Statement put(database, "REPLACE INTO learned VALUES (?, ?, ?)");
  Statement erase(database, "DELETE FROM learned WHERE key = ?");
  for (const auto& [key, value] : changed) {
    (value.empty() ? erase.Bind(key) : put.Bind(key, value, RecordChecksum(key, value))).Step();
  }
}

void WriteAnnouncements(const Database& database,
                        const std::map<std::string, Announcement>& changed) {
  Statement put(database, "REPLACE INTO announcements VALUES (?, ?, ?)");
  Statement erase(database, "DELETE FROM announcements WHERE id = ?");
  for (const auto& [id, said] : changed) {
    (said.status.empty() ? erase.Bind(id) : put.Bind(id, said.revision, said.status)).Step();
  }
}

void WriteEvents(const Database& database, std::span<const Event> events) {
  if (events.empty()) return;
  assert(events.front().seq == QueryNumber(database, "SELECT max(seq) FROM events") + 1);
  Statement put(database, "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
  for (const Event& event : events) {
    put.Bind(event.seq, event.time, event.kind, event.id, event.sweep, event.solved, event.bits,
             event.cpu_seconds)
        .Step();
  }
  Statement(database, "DELETE FROM events WHERE seq <= ? - ?")
      .Bind(events.back().seq, StoreWriter::kEventsKept)
      .Step();
}

// Their numbers stay, since subscribers count on them.
void ForgetEvents(const Database& database, std::span<const std::string> ids) {
  for (const std::string& id : ids) {
    Statement(database, "UPDATE events SET kind = 'forgotten', id = '' WHERE id = ?")
        .Bind(id)
        .Step();
  }
}

}  // namespace

std::unique_ptr<StoreReader> StoreReader::Open(const std::filesystem::path& directory) {
  if (LacksStore(directory)) return nullptr;
  return std::make_unique<StoreReader>(OpenStoreFile(directory, Database::Access::kRead));
}

Rows StoreReader::Read() const {
  const Transaction consistent(database_, Database::Access::kRead);
  Rows rows;
  rows.run = ReadRun(database_);
  for (Statement row(database_, "SELECT * FROM learned"); row.Step();) {
    const auto& [key, value] = *rows.learned.emplace(row.Text(0), row.Text(1)).first;
    if (row.Number(2) != RecordChecksum(key, value)) database_.FailAsDamaged("a checksum is wrong");
  }
  for (Statement row(database_, "SELECT * FROM progress"); row.Step();) {
    rows.progress.emplace(row.Number(0), ReadProgress(database_, row));
  }
  for (Statement row(database_, "SELECT * FROM announcements"); row.Step();) {
    rows.announcements.emplace_hint(rows.announcements.end(), row.Text(0),
                                    Announcement{row.Text(1), row.Text(2)});
  }
  return rows;
}

std::vector<Event> StoreReader::EventsSince(uint64_t since, size_t limit) const {
  constexpr uint64_t kLargest = std::numeric_limits<int64_t>::max();
  Statement row(database_, "SELECT * FROM events WHERE seq > ? ORDER BY seq LIMIT ?");
  row.Bind(std::min(since, kLargest), std::min<uint64_t>(limit, kLargest));
  std::vector<Event> events;
  while (row.Step()) {
    events.push_back({.seq = row.Number(0),
                      .time = row.Real(1),
                      .kind = row.Text(2),
                      .id = row.Text(3),
                      .sweep = static_cast<uint32_t>(row.Number(4)),
                      .solved = static_cast<uint32_t>(row.Number(5)),
                      .bits = row.Real(6),
                      .cpu_seconds = row.Has(7) ? row.Real(7) : 0});
  }
  if (!events.empty() && events.front().seq > since + 1) {
    Event gap = events.front();
    --gap.seq;
    gap.kind = "gap";
    gap.id.clear();
    events.insert(events.begin(), std::move(gap));
    events.resize(std::min(events.size(), limit));
  }
  return events;
}

uint64_t StoreReader::LastEvent() const {
  return QueryNumber(database_, "SELECT max(seq) FROM events");
}

RunState StoreReader::LastRun() const { return ReadRun(database_); }

bool StoreReader::Mentions(std::string_view id) const {
  return Statement(database_, "SELECT 1 FROM events WHERE id = ?").Bind(id).Step();
}

bool StoreReader::KnowsProblems() const {
  return QueryNumber(database_, "SELECT 1 FROM announcements LIMIT 1") != 0;
}

StoreWriter::StoreWriter(const std::filesystem::path& directory, std::function<bool()> may_be_away)
    : directory_(directory),
      may_be_away_(std::move(may_be_away)),
      lock_(directory),
      database_(OpenStoreToWrite(directory)),
      lock_file_(directory / kLockFile),
      store_file_(directory / kStoreFile),
      log_file_(directory / kStoreLog),
      seen_(Look()) {}

StoreWriter::Sighting StoreWriter::Look() const {
  return {database_.folding(), store_file_.stamp(), QueryNumber(database_, "PRAGMA data_version")};
}

void StoreWriter::CheckFiles() {
  const auto fail = [&](std::string_view what) {
    database_.FoldLogOnClose(false);
    throw StateError(fmt::format("the state in {} was {}, so nothing more can be kept; start again",
                                 directory_.string(), what));
  };
  const auto fate = [&] {
    return std::max({lock_file_.fate(), store_file_.fate(), log_file_.fate()});
  };
  const HeldFile::Fate first = fate();
  if (first == HeldFile::Fate::kLost) fail("deleted or replaced");
  // It is asked again because it may have come back meanwhile.
  if (first == HeldFile::Fate::kAway && !(may_be_away_ && may_be_away_()) &&
      fate() != HeldFile::Fate::kInPlace) {
    fail("moved away");
  }

  // Another program may fold the log into the store, and empty it. That changes no row.
  const Sighting now = Look();
  const Database::Folding folding = database_.folding();
  const bool committed = now.commits != seen_.commits;
  const bool emptied = committed && log_file_.stamp().size == 0;
  const bool folded = emptied || folding != seen_.folding || folding.begun != folding.done;
  const bool written = now.file.size != seen_.file.size || now.file.modified != seen_.file.modified;
  if ((committed && !emptied) || (written && !folded)) fail("changed by another program");
  seen_ = now;
}

void StoreWriter::Commit(const Rows& changed, std::span<const Event> events, Outlives outlives) {
  // The log alone makes a commit outlive the process, so most need not wait for the disk.
  database_.Execute(outlives == Outlives::kPowerCut ? "PRAGMA synchronous = FULL"
                                                    : "PRAGMA synchronous = NORMAL");
  const Transaction transaction(database_, Database::Access::kWrite);
  CheckFiles();
  WriteRun(database_, changed.run);
  WriteLearned(database_, changed.learned);
  WriteProgress(database_, changed.progress);
  WriteAnnouncements(database_, changed.announcements);
  WriteEvents(database_, events);
  ForgetEvents(database_, changed.forgotten);
  transaction.Commit();
  NoteOwnWrite();
  database_.FoldLogOnClose(true);
}

bool StoreWriter::Scrub() {
  database_.Execute("VACUUM");
  const bool busy = QueryNumber(database_, "PRAGMA wal_checkpoint(TRUNCATE)") != 0;
  NoteOwnWrite();
  return !busy;
}

void StoreWriter::NoteOwnWrite() {
  seen_.folding = database_.folding();
  seen_.file = store_file_.stamp();
}

}  // namespace levin
