// The little of SQLite that the store needs. Every failure is a StateError in the user's terms.
#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace levin {

class Database {
 public:
  enum class Access : uint8_t { kRead, kWrite };

  // For kWrite, creates the file if need be. Closing leaves the files as they are.
  Database(const std::filesystem::path& file, Access access);

  void Execute(const std::string& sql) const;
  // Whether closing moves the write-ahead log into the database.
  void FoldLogOnClose(bool fold) const;

  // How many of the log's frames any connection has begun to move into the database, and has moved.
  struct Folding {
    uint32_t begun = 0;
    uint32_t done = 0;

    friend bool operator==(const Folding&, const Folding&) = default;
  };
  // Requires a write-ahead log that has been read.
  Folding folding() const;

  [[noreturn]] void FailAsDamaged(std::string_view cause) const { FailAsDamaged(file_, cause); }
  [[noreturn]] static void FailAsDamaged(const std::string& file, std::string_view cause);

 private:
  friend class Statement;
  friend class Transaction;

  void Check(int result) const;

  std::string file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

class Statement {
 public:
  Statement(const Database& database, std::string_view sql);

  // Starts over with these parameters. Text must outlive the rows.
  template <typename... Values>
  Statement& Bind(const Values&... values) {
    Reset();
    int index = 0;
    (BindAt(++index, values), ...);
    return *this;
  }
  // Runs up to the next row. False if there is none.
  bool Step();

  // False for a null, and for a column that an older format lacks.
  bool Has(int column) const;
  // Unsigned numbers keep their bits, so the largest look negative to other programs.
  uint64_t Number(int column) const;
  double Real(int column) const;
  std::string Text(int column) const;

 private:
  void Reset();
  void BindAt(int index, std::integral auto number) { BindNumber(index, number); }
  void BindAt(int index, double real);
  void BindAt(int index, const std::optional<double>& real);
  void BindAt(int index, std::string_view text);
  void BindNumber(int index, uint64_t number);

  const Database& database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

// The first column of the first row, or else 0 or "".
uint64_t QueryNumber(const Database& database, std::string_view sql);
std::string QueryText(const Database& database, std::string_view sql);

// Rolls back unless it is committed.
class Transaction {
 public:
  Transaction(const Database& database, Database::Access access);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void Commit() const { database_.Execute("COMMIT"); }

 private:
  const Database& database_;
};

}  // namespace levin
