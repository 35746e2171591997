// A table as spreadsheets save it, or as people type it. Everything here throws LineError.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "config/document/csv.h"
#include "config/io/text.h"

namespace levin {

// Whether the name ends in .csv or .tsv.
bool IsTableFile(std::string_view name);

class Table {
 public:
  // Finds the delimiter, and the header below any titles. It is the row that names `column`, if
  // that is given and one does.
  explicit Table(std::string bytes, std::string_view column = "");
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  // The whole file as UTF-8, which Encode turns back into its bytes.
  std::string_view text() const { return text_; }
  Encoding encoding() const { return encoding_; }
  CsvDialect dialect() const { return dialect_; }
  int header_line() const { return header_.line; }

  // Without the spaces around them. A column may have no name.
  const std::vector<std::string>& names() const { return names_; }
  // The column of that name, in any letter case if none is spelt just so.
  size_t Find(std::string_view name) const;

  // Visits the data rows: those below the header that are neither blank nor the header again.
  void ForEachRow(absl::FunctionRef<void(const CsvRow&)> visit) const;

 private:
  Encoding encoding_;
  std::string text_;
  // What follows a byte-order mark and a line such as `sep=;`.
  std::string_view body_;
  CsvDialect dialect_;
  CsvRow header_;
  std::vector<std::string> names_;
  // The most cells that a row may have, with blank ones past the header's.
  size_t width_ = 0;
};

}  // namespace levin
