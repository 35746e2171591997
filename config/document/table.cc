#include "config/document/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

namespace levin {
namespace {

// The layout is judged by this many rows.
constexpr size_t kTopRows = 200;

std::string ColumnName(std::string_view typed) {
  std::string name = absl::StrReplaceAll({typed.data(), typed.size()}, {{"\u00a0", " "}});
  absl::RemoveExtraAsciiWhitespace(&name);
  return name;
}

std::string FoldedName(std::string_view typed) { return LowerCase(ColumnName(typed)); }

// The top of a file, as one dialect reads it.
struct TableTop {
  CsvDialect dialect;
  std::vector<CsvRow> rows;
  // The first row that names the wanted column.
  std::optional<size_t> named_header;
  // How many rows have the commonest number of cells, if that is two or more.
  size_t regular_rows = 0;
};

bool HasSeveralValues(const CsvRow& row) {
  return std::ssize(row.cells) - std::ranges::count_if(row.cells, &CsvCell::is_blank) > 1;
}

bool IsPaddedRow(const CsvRow& row) {
  return row.cells.size() > 1 &&
         std::all_of(row.cells.begin() + 1, row.cells.end(), [](const CsvCell& cell) {
           return cell.typed.starts_with(' ') || cell.typed.empty();
         });
}

TableTop ReadTop(std::string_view text, CsvDialect dialect, const std::string& column) {
  TableTop top{dialect, {}, std::nullopt, 0};
  CsvReader reader(text, dialect);
  std::map<size_t, size_t> rows_of_width;
  const auto is_wanted = [&](const CsvCell& cell) { return FoldedName(cell.text) == column; };
  try {
    for (const CsvRow* row = reader.Next(); row != nullptr && top.rows.size() < kTopRows;
         row = reader.Next()) {
      if (!top.named_header && !column.empty() && HasSeveralValues(*row) &&
          std::ranges::any_of(row->cells, is_wanted)) {
        top.named_header = top.rows.size();
      }
      if (row->cells.size() > 1) {
        top.regular_rows = std::max(top.regular_rows, ++rows_of_width[row->cells.size()]);
      }
      top.rows.push_back(*row);
    }
  } catch (const LineError&) {
    // The dialect is wrong. If it wins all the same, reading the rows reports the fault.
    return top;
  }
  return top;
}

// A title, or a detail such as `Exported:,today`, leaves a column of the table below it without a
// name. Only the first may go without, as an index does.
bool IsHeaderOf(const CsvRow& row, std::span<const CsvRow> below) {
  if (!HasSeveralValues(row) || row[0].ends_with(':') || row[0].starts_with("# ")) return false;
  const auto is_full = [](const CsvRow& other, size_t column) {
    return column < other.cells.size() && !other.cells[column].is_blank();
  };
  // A few stray cells make no column, unless they start with what may be its name.
  const auto next = std::ranges::find_if(below, HasSeveralValues);
  for (size_t column = 1; next != below.end() && column < next->cells.size(); ++column) {
    const auto reaches = [&](const CsvRow& other) { return column < other.cells.size(); };
    if (!is_full(row, column) && is_full(*next, column) &&
        2 * std::ranges::count_if(next, below.end(), reaches) > below.end() - next) {
      return false;
    }
  }
  return true;
}

std::optional<size_t> FindHeader(const TableTop& top) {
  if (top.named_header) return top.named_header;
  const std::span<const CsvRow> rows = top.rows;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (IsHeaderOf(rows[i], rows.subspan(i + 1))) return i;
  }
  return std::nullopt;
}

TableTop ChooseDialect(std::string_view text, std::string_view delimiters,
                       const std::string& column) {
  std::optional<TableTop> best;
  const auto merit = [](const TableTop& top) {
    return std::tuple(top.named_header.has_value(), top.regular_rows);
  };
  for (const char delimiter : delimiters) {
    TableTop top = ReadTop(text, {delimiter, true}, column);
    const std::optional<size_t> header = FindHeader(top);
    if (!header || !IsPaddedRow(top.rows[*header])) {
      top = ReadTop(text, {delimiter, false}, column);
    }
    if (!best || merit(top) > merit(*best)) best = std::move(top);
  }
  return *std::move(best);
}

}  // namespace

bool IsTableFile(std::string_view name) {
  const std::string lower = LowerCase(name);
  return lower.ends_with(".csv") || lower.ends_with(".tsv");
}

Table::Table(std::string bytes, std::string_view column)
    : encoding_(EncodingOf(bytes)), text_(Decode(std::move(bytes))), body_(text_) {
  if (body_.starts_with(kByteOrderMark)) body_.remove_prefix(kByteOrderMark.size());
  if (body_.starts_with("```")) throw LineError(1, "this is a Markdown fence; remove the line");
  // The likelier a character is to be part of a cell, the later it comes.
  std::string_view delimiters = "\t;|,";
  if (constexpr std::string_view kHint = "sep=";
      body_.starts_with(kHint) && body_.find_first_of("\r\n") == kHint.size() + 1) {
    delimiters = body_.substr(kHint.size(), 1);
    body_.remove_prefix(kHint.size() + 1);
  }
  const TableTop top = ChooseDialect(body_, delimiters, FoldedName(column));
  dialect_ = top.dialect;
  const std::optional<size_t> header = FindHeader(top);
  if (!header) {
    for (CsvReader reader(body_, dialect_); reader.Next() != nullptr;) continue;
    throw LineError(1, top.rows.empty() ? "the table is empty"
                                        : "there is no header that names two or more columns, "
                                          "with commas, semicolons or tabs between them");
  }
  header_ = top.rows[*header];
  for (const CsvCell& cell : header_.cells) names_.push_back(ColumnName(cell.text));
  // Some programs end every row but the header with a delimiter.
  width_ = kMaxColumns;
  for (const CsvRow& row : std::span(top.rows).subspan(*header + 1)) {
    width_ = std::min(width_, std::max(row.cells.size(), names_.size()));
  }
}

size_t Table::Find(std::string_view name) const {
  for (const auto spelling : {ColumnName, FoldedName}) {
    const auto matches = [&](const std::string& other) {
      return spelling(other) == spelling(name);
    };
    const auto found = std::ranges::find_if(names_, matches);
    if (found == names_.end()) continue;
    if (std::none_of(found + 1, names_.end(), matches)) return found - names_.begin();
    throw LineError(header_.line,
                    fmt::format("two columns are named {}; rename one", Excerpt(name)));
  }
  std::vector<std::string> shown;
  constexpr size_t kMostShown = 30;
  for (const std::string& other : names_) {
    if (!other.empty() && shown.size() < kMostShown) shown.push_back(Excerpt(other));
  }
  throw LineError(header_.line, fmt::format("there is no column {}; the header has {}",
                                            Excerpt(name), fmt::join(shown, ", ")));
}

void Table::ForEachRow(absl::FunctionRef<void(const CsvRow&)> visit) const {
  CsvReader reader(body_, dialect_);
  while (const CsvRow* row = reader.Next()) {
    const std::span<const CsvCell> cells = row->cells;
    if (row->line <= header_.line ||
        std::ranges::equal(cells, header_.cells, {}, &CsvCell::text, &CsvCell::text)) {
      continue;
    }
    const auto surplus = cells.subspan(std::min(cells.size(), names_.size()));
    if (cells.size() > width_ || !std::ranges::all_of(surplus, &CsvCell::is_blank)) {
      throw LineError(row->line,
                      fmt::format("this row has {} cells, but the header on line {} has {}; put "
                                  "quotes around a cell that holds the delimiter",
                                  cells.size(), header_.line, names_.size()));
    }
    visit(*row);
  }
}

}  // namespace levin
