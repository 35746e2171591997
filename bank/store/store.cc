#include "bank/store/store.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <string>
#include <string_view>
#include <system_error>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "interpreter/errors.h"
#include "interpreter/hash.h"

namespace levin {
namespace {

constexpr std::string_view kStoreFile = "store.db";
constexpr std::string_view kStoreLog = "store.db-wal";
constexpr uint64_t kApplicationId = 0x4c65766e;  // "Levn"
constexpr int64_t kStoreFormat = 1;

constexpr std::string_view kSchema = R"(
CREATE TABLE run (
  only INTEGER PRIMARY KEY, sweeps INTEGER, language INTEGER, primitives TEXT, paused INTEGER,
  idle INTEGER, memory INTEGER);
CREATE TABLE workers (rank INTEGER PRIMARY KEY, host TEXT, threads INTEGER, parts INTEGER);
CREATE TABLE learned (key TEXT PRIMARY KEY, value TEXT, checksum INTEGER);
CREATE TABLE progress (
  task INTEGER PRIMARY KEY, level INTEGER, steps INTEGER, cpu_seconds REAL, rest_level INTEGER,
  version INTEGER, pass_steps INTEGER, focus TEXT, id TEXT, shelved TEXT);
CREATE TABLE announcements (id TEXT PRIMARY KEY, revision TEXT, status TEXT) WITHOUT ROWID;
CREATE TABLE events (
  seq INTEGER PRIMARY KEY, time REAL, kind TEXT, id TEXT, sweep INTEGER, solved INTEGER, bits REAL);
)";

uint64_t QueryNumber(const Database& database, std::string_view sql) {
  Statement query(database, sql);
  return query.Step() ? query.Number(0) : 0;
}

std::string QueryText(const Database& database, std::string_view sql) {
  Statement query(database, sql);
  return query.Step() ? query.Text(0) : "";
}

bool LacksStore(const std::filesystem::path& directory) {
  // Any other error is left for SQLite to meet, and to name.
  std::error_code error;
  return !std::filesystem::exists(directory / kStoreFile, error) && !error;
}

// Throws if the file holds anything but a store that we can read.
Database OpenStoreFile(const std::filesystem::path& directory, Database::Access access) {
  const std::filesystem::path file = directory / kStoreFile;
  // SQLite would take this for a new database, and delete its log.
  if (std::error_code error; std::filesystem::file_size(file, error) == 0) {
    Database::FailAsDamaged(file, "it is empty");
  }
  Database database(file, access);
  if (QueryNumber(database, "PRAGMA application_id") != kApplicationId) {
    database.FailAsDamaged("it is not levin's");
  }
  const auto format = static_cast<int64_t>(QueryNumber(database, "PRAGMA user_version"));
  if (format < kStoreFormat) database.FailAsDamaged(fmt::format("no levin has format {}", format));
  if (format > kStoreFormat) {
    throw StateError(
        fmt::format("the store in {} has format {}, from a newer levin; this one reads format {}",
                    directory.string(), format, kStoreFormat));
  }
  return database;
}

// The store gets its name only when it is whole, so that a kill leaves all of it or none.
void CreateStoreFile(const std::filesystem::path& directory) {
  const std::filesystem::path draft = directory / "store.new";
  std::error_code error;
  for (const auto& stale : {draft, directory / kStoreLog}) std::filesystem::remove(stale, error);
  Database(draft, Database::Access::kWrite)
      .Execute(fmt::format("PRAGMA journal_mode = OFF; BEGIN; PRAGMA application_id = {};"
                           "PRAGMA user_version = {}; {} COMMIT",
                           kApplicationId, kStoreFormat, kSchema));
  std::filesystem::rename(draft, directory / kStoreFile, error);
  if (error) {
    throw StateError(
        fmt::format("cannot make a store in {}: {}", directory.string(), error.message()));
  }
}

Database OpenStoreToWrite(const std::filesystem::path& directory) {
  if (LacksStore(directory)) CreateStoreFile(directory);
  Database database = OpenStoreFile(directory, Database::Access::kWrite);
  if (QueryText(database, "PRAGMA quick_check(1)") != "ok") {
    database.FailAsDamaged("its pages do not add up");
  }
  // The log alone makes a commit outlive the process, so no commit waits for the disk.
  database.Execute("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304");
  // Otherwise a kill during the switch would leave a journal that no reader is allowed to roll
  // back.
  if (QueryText(database, "PRAGMA journal_mode") != "wal") {
    database.Execute("PRAGMA journal_mode = MEMORY");
  }
  if (QueryText(database, "PRAGMA journal_mode = WAL") != "wal") {
    throw StateError(fmt::format("{} cannot hold a write-ahead log; --state can name a local disk",
                                 directory.string()));
  }
  // The first read makes the log's file.
  QueryNumber(database, "PRAGMA user_version");
  return database;
}

// SQLite checks its own structure, but would not notice a changed byte in a program.
uint64_t RecordChecksum(std::string_view key, std::string_view value) {
  return Mix(HashBytes(key), HashBytes(value));
}

RunState ReadRun(const Database& database) {
  RunState run;
  Statement row(database, "SELECT sweeps, language, primitives, paused, idle, memory FROM run");
  if (!row.Step()) return run;
  run.sweeps = row.Number(0);
  run.language = row.Number(1);
  run.primitives = row.Text(2);
  run.paused = row.Number(3) != 0;
  run.idle = row.Number(4) != 0;
  run.memory = row.Number(5);
  for (Statement worker(database, "SELECT * FROM workers ORDER BY rank"); worker.Step();) {
    run.workers.push_back({.rank = static_cast<int>(worker.Number(0)),
                           .host = worker.Text(1),
                           .threads = static_cast<uint32_t>(worker.Number(2)),
                           .parts = worker.Number(3)});
  }
  return run;
}

void WriteRun(const Database& database, const RunState& run) {
  Statement(database, "REPLACE INTO run VALUES (1, ?, ?, ?, ?, ?, ?)")
      .Bind(run.sweeps, run.language, run.primitives, run.paused, run.idle, run.memory)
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
  return progress;
}

void WriteProgress(const Database& database, const std::map<uint64_t, TaskProgress>& changed) {
  Statement put(database, "REPLACE INTO progress VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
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
    put.Bind(task, progress.spent.level, progress.spent.steps, progress.spent.cpu_seconds,
             progress.rest_level, progress.version, progress.pass_steps, focus, progress.id,
             shelved)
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
  Statement put(database, "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)");
  for (const Event& event : events) {
    put.Bind(event.seq, event.time, event.kind, event.id, event.sweep, event.solved, event.bits)
        .Step();
  }
  Statement(database, "DELETE FROM events WHERE seq <= ? - ?")
      .Bind(events.back().seq, StoreWriter::kEventsKept)
      .Step();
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
                      .bits = row.Real(6)});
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
      written_(store_file_.stamp()) {}

void StoreWriter::CheckFiles() const {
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
  const Stamp now = store_file_.stamp();
  if (now.size != written_.size || now.modified != written_.modified) {
    fail("changed by another program");
  }
}

void StoreWriter::Commit(const Rows& changed, std::span<const Event> events) {
  const Transaction transaction(database_, Database::Access::kWrite);
  WriteRun(database_, changed.run);
  WriteLearned(database_, changed.learned);
  WriteProgress(database_, changed.progress);
  WriteAnnouncements(database_, changed.announcements);
  WriteEvents(database_, events);
  CheckFiles();
  transaction.Commit();
  written_ = store_file_.stamp();
  database_.FoldLogOnClose(true);
}

}  // namespace levin
