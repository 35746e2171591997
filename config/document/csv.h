// Splits delimited text into rows, and says where each cell lies.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;  // NOLINT(readability-identifier-naming): it is libcsv's.

namespace levin {

// As many as a spreadsheet has.
inline constexpr size_t kMaxColumns = 16'384;

struct CsvDialect {
  char delimiter = ',';
  // Whether spaces around a cell are only layout, as in `name, age`.
  bool is_padded = false;
};

struct CsvCell {
  std::string text;
  // The part of the file that holds it, with its quotes and padding.
  std::string_view typed;

  bool is_blank() const { return text.find_first_not_of(' ') == std::string::npos; }
};

struct CsvRow {
  // At least one.
  std::vector<CsvCell> cells;
  int line = 0;

  bool is_blank() const { return std::ranges::all_of(cells, &CsvCell::is_blank); }
  // Empty if the row stops short of that column.
  std::string_view operator[](size_t column) const {
    return column < cells.size() ? std::string_view(cells[column].text) : "";
  }
};

class CsvReader {
 public:
  // `text` must outlive the reader and its rows.
  CsvReader(std::string_view text, CsvDialect dialect);
  ~CsvReader();

  // The next row that is not blank, valid until the next call, or null. Throws LineError if a cell
  // has a stray quote.
  const CsvRow* Next();

 private:
  // Feeds the parser up to the next byte that may end a cell.
  void Advance();
  void AddCell(std::string_view text);

  std::string_view text_;
  CsvDialect dialect_;
  std::unique_ptr<csv_parser> parser_;
  size_t offset_ = 0;
  int line_ = 1;
  size_t cell_start_ = 0;
  CsvRow row_;
  size_t cell_count_ = 0;
  bool row_has_ended_ = false;
};

// `text` as a cell, in quotes if it needs them or `quoted` is set.
std::string FormatCsvCell(std::string_view text, CsvDialect dialect, bool quoted);

}  // namespace levin
