#include "config/document/csv.h"

#include <csv.h>
#include <fmt/format.h>

#include <new>
#include <optional>

#include "config/io/text.h"

namespace levin {
namespace {

// What libcsv reports on one byte. Nothing may be thrown through its frames.
struct CsvEvents {
  std::optional<std::string_view> cell;
  bool row_has_ended = false;

  static void OnCell(void* text, size_t size, void* self) {
    static_cast<CsvEvents*>(self)->cell.emplace(static_cast<const char*>(text), size);
  }
  static void OnRow(int /*terminator*/, void* self) {
    static_cast<CsvEvents*>(self)->row_has_ended = true;
  }
};

// libcsv's strict mode would refuse `5" nail` too. Without it, a stray quote swallows other cells.
bool HasStrayQuote(const CsvCell& cell, CsvDialect dialect) {
  std::string_view typed = cell.typed;
  while (dialect.is_padded && typed.starts_with(' ')) typed.remove_prefix(1);
  while (dialect.is_padded && typed.ends_with(' ')) typed.remove_suffix(1);
  return typed.starts_with('"') &&
         typed.size() != cell.text.size() + std::ranges::count(cell.text, '"') + 2;
}

}  // namespace

CsvReader::CsvReader(std::string_view text, CsvDialect dialect)
    : text_(text), dialect_(dialect), parser_(std::make_unique<csv_parser>()) {
  csv_init(parser_.get(), CSV_REPALL_NL);
  csv_set_delim(parser_.get(), dialect.delimiter);
  const auto is_padding = [](unsigned char c) { return c == ' ' ? 1 : 0; };
  const auto never = [](unsigned char) { return 0; };
  csv_set_space_func(parser_.get(), dialect.is_padded ? +is_padding : +never);
  // It grows its buffer by this much at a time.
  csv_set_blk_size(parser_.get(), size_t{1} << 20);
}

CsvReader::~CsvReader() { csv_free(parser_.get()); }

const CsvRow* CsvReader::Next() {
  while (offset_ < text_.size()) {
    row_.line = line_;
    cell_count_ = 0;
    cell_start_ = offset_;
    for (row_has_ended_ = false; !row_has_ended_;) Advance();
    row_.cells.resize(cell_count_);
    if (!row_.is_blank()) return &row_;
  }
  return nullptr;
}

// libcsv tells no places, but a cell can only end at the last byte that it was given.
void CsvReader::Advance() {
  const std::string_view rest = text_.substr(offset_);
  const size_t length =
      std::ranges::find_if(
          rest, [this](char c) { return c == dialect_.delimiter || c == '\n' || c == '\r'; }) -
      rest.begin();
  const bool is_last = length == rest.size();
  const size_t fed = is_last ? length : length + 1;
  CsvEvents events;
  if (csv_parse(parser_.get(), rest.data(), fed, CsvEvents::OnCell, CsvEvents::OnRow, &events) !=
      fed) {
    throw std::bad_alloc();
  }
  if (is_last) csv_fini(parser_.get(), CsvEvents::OnCell, CsvEvents::OnRow, &events);
  offset_ += length;
  if (events.cell) AddCell(*events.cell);
  row_has_ended_ = events.row_has_ended || is_last;
  if (is_last) return;
  const std::string_view end = rest.substr(length);
  if (end[0] != dialect_.delimiter && !end.starts_with("\r\n")) ++line_;
  ++offset_;
  if (events.cell) cell_start_ = offset_;
}

void CsvReader::AddCell(std::string_view text) {
  if (cell_count_ == kMaxColumns) {
    throw LineError(row_.line,
                    fmt::format("there are more than the limit of {} columns", kMaxColumns));
  }
  if (cell_count_ == row_.cells.size()) row_.cells.emplace_back();
  CsvCell& cell = row_.cells[cell_count_++];
  cell.text = text;
  cell.typed = text_.substr(cell_start_, offset_ - cell_start_);
  if (HasStrayQuote(cell, dialect_)) {
    throw LineError(row_.line,
                    fmt::format("{} has a stray quote; put the whole cell in quotes, and write "
                                "each quote within it twice",
                                Excerpt(cell.typed)));
  }
}

std::string FormatCsvCell(std::string_view text, CsvDialect dialect, bool quoted) {
  const auto is_special = [&](char c) {
    return c == dialect.delimiter || c == '"' || c == '\n' || c == '\r';
  };
  const bool has_padding = dialect.is_padded && (text.starts_with(' ') || text.ends_with(' '));
  if (!quoted && !has_padding && std::ranges::none_of(text, is_special)) return std::string(text);
  std::string cell(2 * text.size() + 2, '\0');
  cell.resize(csv_write(cell.data(), cell.size(), text.data(), text.size()));
  return cell;
}

}  // namespace levin
