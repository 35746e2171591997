#include "bank/store/database.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <system_error>

#include "interpreter/errors.h"

namespace levin {
namespace {

constexpr int kBusyMilliseconds = 5000;

}  // namespace

Database::Database(const std::filesystem::path& file, Access access)
    : file_(file), handle_(nullptr, sqlite3_close_v2) {
  const int flags =
      access == Access::kWrite ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
  sqlite3* opened = nullptr;
  // A relative path that starts with "file:" would be taken for a URI.
  const int result = sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &opened,
                                     flags | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  Check(result);
  if (access == Access::kWrite && sqlite3_db_readonly(opened, "main") == 1) Check(SQLITE_READONLY);
  sqlite3_busy_timeout(opened, kBusyMilliseconds);
  FoldLogOnClose(false);
  // A reader who may not write to the directory needs the log's files to be there already.
  int persist = 1;
  sqlite3_file_control(opened, "main", SQLITE_FCNTL_PERSIST_WAL, &persist);
}

void Database::Execute(const std::string& sql) const {
  Check(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::FoldLogOnClose(bool fold) const {
  sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, fold ? 0 : 1, nullptr);
}

// A checkpoint would report this too, but would also write. sqlite.org/walformat.html gives the
// places of nBackfillAttempted and nBackfill in the first page of the log's index.
Database::Folding Database::folding() const {
  constexpr int kPageBytes = 32768;
  constexpr size_t kBegunWord = 128 / 4;
  constexpr size_t kDoneWord = 96 / 4;
  sqlite3_file* file = nullptr;
  Check(sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_FILE_POINTER,
                             static_cast<void*>(&file)));
  volatile void* page = nullptr;
  Check(file->pMethods->xShmMap(file, 0, kPageBytes, 0, &page));
  const auto* words = static_cast<const volatile uint32_t*>(page);
  return {words[kBegunWord], words[kDoneWord]};
}

void Database::FailAsDamaged(const std::string& file, std::string_view cause) {
  throw StateError(fmt::format(
      "the store {} is damaged ({}); restore a backup, or move its directory away to start afresh",
      file, cause));
}

void Database::Check(int result) const {
  switch (result) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
      return;
    case SQLITE_ERROR:  // Our statements are sound, so a table or a column is missing.
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      FailAsDamaged(sqlite3_errmsg(handle_.get()));
    case SQLITE_FULL:
      throw StateError(fmt::format(
          "the disk that holds {} is full; all that was reported so far is stored", file_));
    case SQLITE_READONLY:
      throw StateError(
          fmt::format("the store {} is read-only; --state can name another directory", file_));
    default:
      const int cause = sqlite3_system_errno(handle_.get());
      throw StateError(
          fmt::format("the store {} cannot be used: {}{}", file_, sqlite3_errstr(result),
                      cause == 0 ? "" : " (" + std::generic_category().message(cause) + ")"));
  }
}

Statement::Statement(const Database& database, std::string_view sql)
    : database_(database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  database.Check(sqlite3_prepare_v2(database.handle_.get(), sql.data(),
                                    static_cast<int>(sql.size()), &prepared, nullptr));
  handle_.reset(prepared);
}

bool Statement::Step() {
  const int result = sqlite3_step(handle_.get());
  database_.Check(result);
  return result == SQLITE_ROW;
}

bool Statement::Has(int column) const {
  return column < sqlite3_column_count(handle_.get()) &&
         sqlite3_column_type(handle_.get(), column) != SQLITE_NULL;
}

uint64_t Statement::Number(int column) const { return sqlite3_column_int64(handle_.get(), column); }

double Statement::Real(int column) const { return sqlite3_column_double(handle_.get(), column); }

std::string Statement::Text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
  return {bytes, bytes + sqlite3_column_bytes(handle_.get(), column)};
}

void Statement::Reset() { sqlite3_reset(handle_.get()); }

void Statement::BindAt(int index, double real) {
  database_.Check(sqlite3_bind_double(handle_.get(), index, real));
}

void Statement::BindAt(int index, const std::optional<double>& real) {
  database_.Check(real ? sqlite3_bind_double(handle_.get(), index, *real)
                       : sqlite3_bind_null(handle_.get(), index));
}

void Statement::BindAt(int index, std::string_view text) {
  database_.Check(sqlite3_bind_text64(handle_.get(), index, text.empty() ? "" : text.data(),
                                      text.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Statement::BindNumber(int index, uint64_t number) {
  database_.Check(sqlite3_bind_int64(handle_.get(), index, static_cast<int64_t>(number)));
}

uint64_t QueryNumber(const Database& database, std::string_view sql) {
  Statement query(database, sql);
  return query.Step() ? query.Number(0) : 0;
}

std::string QueryText(const Database& database, std::string_view sql) {
  Statement query(database, sql);
  return query.Step() ? query.Text(0) : "";
}

Transaction::Transaction(const Database& database, Database::Access access) : database_(database) {
  database.Execute(access == Database::Access::kWrite ? "BEGIN IMMEDIATE" : "BEGIN");
}

Transaction::~Transaction() {
  // A full disk may have ended the transaction already.
  if (sqlite3_get_autocommit(database_.handle_.get()) == 0) {
    sqlite3_exec(database_.handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
  }
}

}  // namespace levin
