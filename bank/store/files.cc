#include "bank/store/files.h"

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <string>
#include <system_error>

#include "bank/store/lock.h"
#include "interpreter/errors.h"

namespace levin {
namespace {

constexpr uint64_t kApplicationId = 0x4c65766e;  // "Levn"
constexpr std::string_view kStoreDraft = "store.new";

// Each makes a store of the next format. They only add columns at the end, so that a reader, who
// may not write, can take an older store as it is.
constexpr std::array<const char*, 2> kMigrations = {R"(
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
)",
                                                    R"(
ALTER TABLE run ADD cpu_seconds REAL;
UPDATE run SET cpu_seconds = (SELECT total(cpu_seconds) FROM progress);
ALTER TABLE progress ADD searched_bits INTEGER;
ALTER TABLE progress ADD first_solved_cpu_seconds REAL;
ALTER TABLE progress ADD unfinished TEXT;
ALTER TABLE progress ADD part_steps INTEGER;
ALTER TABLE events ADD cpu_seconds REAL;
)"};
constexpr int64_t kStoreFormat = kMigrations.size();

void Migrate(const Database& database) {
  const Transaction transaction(database, Database::Access::kWrite);
  for (size_t format = QueryNumber(database, "PRAGMA user_version"); format < kMigrations.size();) {
    database.Execute(kMigrations.at(format));
    database.Execute(fmt::format("PRAGMA user_version = {}", ++format));
  }
  transaction.Commit();
}

// A directory that holds other things too, such as /tmp, is not ours to close.
void MakePrivate(const std::filesystem::path& directory) {
  namespace fs = std::filesystem;
  // What belongs to another user, or is on a read-only disk, cannot be helped.
  std::error_code ignored;
  const auto close = [&](const fs::path& path) {
    fs::permissions(path, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove,
                    ignored);
  };
  bool is_shared = false;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, ignored)) {
    const std::string name = entry.path().filename();
    if (name.starts_with("store.") || name == kLockFile || name == kParsedFile) {
      close(entry.path());
    } else if (!entry.is_socket(ignored)) {
      is_shared = true;
    }
  }
  if (!is_shared || directory.filename() == kStateDirectory) close(directory);
}

// The store gets its name only when it is whole, so that a kill leaves all of it or none.
void CreateStoreFile(const std::filesystem::path& directory) {
  const std::filesystem::path draft = directory / kStoreDraft;
  std::error_code error;
  for (const auto& stale : {draft, directory / kStoreLog}) std::filesystem::remove(stale, error);
  {
    const Database database(draft, Database::Access::kWrite);
    database.Execute(
        fmt::format("PRAGMA journal_mode = OFF; PRAGMA application_id = {}", kApplicationId));
    Migrate(database);
  }
  std::filesystem::rename(draft, directory / kStoreFile, error);
  if (error) {
    throw StateError(
        fmt::format("cannot make a store in {}: {}", directory.string(), error.message()));
  }
}

}  // namespace

bool LacksStore(const std::filesystem::path& directory) {
  // Any other error is left for SQLite to meet, and to name.
  std::error_code error;
  return !std::filesystem::exists(directory / kStoreFile, error) && !error;
}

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
  if (format < 1) database.FailAsDamaged(fmt::format("no levin has format {}", format));
  if (format > kStoreFormat) {
    throw StateError(
        fmt::format("the store in {} has format {}, from a newer levin; this one reads format {}",
                    directory.string(), format, kStoreFormat));
  }
  return database;
}

Database OpenStoreToWrite(const std::filesystem::path& directory) {
  if (LacksStore(directory)) CreateStoreFile(directory);
  // Before anything is written. The log's files take the mode of the store's.
  MakePrivate(directory);
  Database database = OpenStoreFile(directory, Database::Access::kWrite);
  if (QueryText(database, "PRAGMA quick_check(1)") != "ok") {
    database.FailAsDamaged("its pages do not add up");
  }
  database.Execute("PRAGMA journal_size_limit = 4194304");
  // Otherwise a kill during the switch would leave a journal that no reader is allowed to roll
  // back.
  if (QueryText(database, "PRAGMA journal_mode") != "wal") {
    database.Execute("PRAGMA journal_mode = MEMORY");
  }
  if (QueryText(database, "PRAGMA journal_mode = WAL") != "wal") {
    throw StateError(fmt::format("{} cannot hold a write-ahead log; --state can name a local disk",
                                 directory.string()));
  }
  database.Execute("PRAGMA synchronous = NORMAL");
  // This also makes the log's file.
  Migrate(database);
  return database;
}

}  // namespace levin
