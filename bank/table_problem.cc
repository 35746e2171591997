#include "bank/table_problem.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <set>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "bank/problem.h"
#include "interpreter/pattern.h"

namespace levin {
namespace {

// The first character, spaces aside, if that starts a formula. Otherwise 0.
char FormulaMark(std::string_view text) {
  const size_t first = text.find_first_not_of(' ');
  const bool is_mark = first != std::string_view::npos && text.find_first_of("=+-@\t\r\n") == first;
  return is_mark ? text[first] : '\0';
}

bool IsNegativeNumber(std::string_view text) {
  return text.size() > 1 && text[0] == '-' &&
         text.find_first_not_of("0123456789.,", 1) == std::string_view::npos;
}

// A negative number is no formula, so it vouches for none.
std::set<char> FormulaMarksIn(const Table& table, size_t column) {
  std::set<char> marks;
  table.ForEachRow([&](const CsvRow& row) {
    if (!IsNegativeNumber(row[column])) marks.insert(FormulaMark(row[column]));
  });
  return marks;
}

Node TextNode(std::string_view text, int line) {
  return {.kind = Node::Kind::kQuoted, .line = line, .text = std::string(text)};
}

// Every row, or past the limit an even spread of them and the first of each format.
class RowSample {
 public:
  explicit RowSample(const TableColumns& columns) : columns_(columns) {}

  void Add(const CsvRow& row, size_t index) {
    const size_t number = seen_++;
    const bool is_novel = patterns_.size() < kMostPatterns && patterns_.insert(Pattern(row)).second;
    if (!is_novel && number % stride_ != 0) return;
    rows_.push_back({number, index, is_novel, ExampleOf(row)});
    while (rows_.size() > kMaxExamples) {
      stride_ *= 2;
      std::erase_if(rows_,
                    [&](const Kept& kept) { return !kept.is_novel && kept.number % stride_ != 0; });
    }
  }

  std::vector<RowPlace> Places() const {
    std::vector<RowPlace> places;
    places.reserve(rows_.size());
    for (const Kept& kept : rows_) places.push_back({kept.index, kept.example.line});
    return places;
  }

  Node TakeList(int line) {
    Node list{.kind = Node::Kind::kSequence, .line = line};
    for (Kept& kept : rows_) list.items.push_back(std::move(kept.example));
    return list;
  }

 private:
  static constexpr size_t kMostPatterns = 1'000;

  struct Kept {
    size_t number;
    size_t index;
    bool is_novel;
    Node example;
  };

  std::string Pattern(const CsvRow& row) const {
    std::string pattern;
    for (const Datum& input : columns_.InputsOf(row)) {
      pattern.append(PatternOf(input.value(), Type::Str())).push_back('\n');
    }
    return pattern;
  }

  Node ExampleOf(const CsvRow& row) const {
    Node inputs{.kind = Node::Kind::kSequence, .line = row.line};
    for (const size_t column : columns_.inputs)
      inputs.items.push_back(TextNode(row[column], row.line));
    Node example{.kind = Node::Kind::kMapping, .line = row.line};
    example.items.push_back(TextNode("inputs", row.line));
    example.items.push_back(std::move(inputs));
    if (const std::string_view output = columns_.OutputOf(row); !output.empty()) {
      example.items.push_back(TextNode("output", row.line));
      example.items.push_back(TextNode(output, row.line));
    }
    return example;
  }

  const TableColumns& columns_;
  std::vector<Kept> rows_;
  absl::flat_hash_set<std::string> patterns_;
  size_t seen_ = 0;
  size_t stride_ = 1;
};

std::vector<std::string> InputCells(const CsvRow& row, const TableColumns& columns) {
  std::vector<std::string> cells;
  cells.reserve(columns.inputs.size());
  for (const size_t column : columns.inputs) cells.emplace_back(row[column]);
  return cells;
}

// The table's text, with a row to fill for each answer that has none.
std::string WithRowsFor(TableAnswers answers, const Table& table, const TableColumns& columns) {
  table.ForEachRow([&](const CsvRow& row) {
    if (columns.OutputOf(row).empty()) answers.erase(InputCells(row, columns));
  });
  std::string text(table.text());
  const std::string_view newline = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  for (const auto& [inputs, output] : answers) {
    std::vector<std::string> cells(table.names().size());
    for (size_t i = 0; i < inputs.size(); ++i) {
      // Only an output is read back without its apostrophe.
      if (FormulaMark(inputs[i]) != 0 && !IsNegativeNumber(inputs[i]))
        throw LineError(0, fmt::format("{} would run as a formula", Excerpt(inputs[i])));
      cells[columns.inputs[i]] = FormatCsvCell(inputs[i], table.dialect(), false);
    }
    if (!text.ends_with('\n')) text += newline;
    text +=
        fmt::format("{}{}", fmt::join(cells, std::string(1, table.dialect().delimiter)), newline);
  }
  return text;
}

}  // namespace

std::vector<Datum> TableColumns::InputsOf(const CsvRow& row) const {
  std::vector<Datum> data;
  data.reserve(inputs.size());
  for (const size_t column : inputs) {
    data.push_back(AtLine(row.line, [&] { return Datum::Text(row[column]); }));
  }
  return data;
}

std::string_view TableColumns::OutputOf(const CsvRow& row) const {
  if (output >= row.cells.size() || row.cells[output].is_blank()) return "";
  const std::string_view text = row[output];
  return text.starts_with('\'') && FormulaMark(text.substr(1)) != 0 ? text.substr(1) : text;
}

TableColumns ChooseColumns(const Table& table, std::string_view output,
                           std::span<const std::string> inputs) {
  std::vector<size_t> named;
  for (size_t i = 0; i < table.names().size(); ++i) {
    if (!table.names()[i].empty()) named.push_back(i);
  }
  TableColumns columns;
  columns.output = output.empty() && !named.empty() ? named.back() : table.Find(output);
  for (const std::string& name : inputs) columns.inputs.push_back(table.Find(name));
  const auto refuse = [&](std::string_view why) { throw LineError(table.header_line(), why); };
  if (std::ranges::count(columns.inputs, columns.output) > 0) {
    refuse(fmt::format("{} cannot be learnt from itself", Excerpt(output)));
  }
  if (inputs.empty())
    std::ranges::remove_copy(named, std::back_inserter(columns.inputs), columns.output);
  if (columns.inputs.empty()) refuse("there is no other column to learn from");
  if (columns.inputs.size() > kMaxInputs) {
    refuse(
        fmt::format("there are more than the limit of {} columns to learn from; `levin fill "
                    "--from` picks some",
                    kMaxInputs));
  }
  return columns;
}

TableProblem ReadTableProblem(const Table& table, const TableColumns& columns) {
  RowSample examples(columns);
  RowSample unlabelled(columns);
  size_t index = 0;
  table.ForEachRow([&](const CsvRow& row) {
    (columns.OutputOf(row).empty() ? unlabelled : examples).Add(row, index++);
  });
  const int line = table.header_line();
  if (examples.Places().empty()) {
    throw LineError(line, fmt::format("there are no examples; fill in {} in a few rows",
                                      Excerpt(table.names()[columns.output])));
  }
  TableProblem problem{{.kind = Node::Kind::kMapping, .line = line}, unlabelled.Places()};
  std::vector<Node>& fields = problem.document.items;
  fields.push_back(TextNode("examples", line));
  fields.push_back(examples.TakeList(line));
  fields.push_back(TextNode("unlabelled", line));
  fields.push_back(unlabelled.TakeList(line));
  return problem;
}

void FillTable(const Table& table, const TableColumns& columns,
               absl::FunctionRef<std::string(const CsvRow&)> value_of,
               absl::FunctionRef<void(std::string_view)> write) {
  const CsvDialect dialect = table.dialect();
  // Few tables need these, and they take another pass.
  std::optional<std::set<char>> own_marks;
  const char* copied = table.text().data();
  table.ForEachRow([&](const CsvRow& row) {
    std::string value = value_of(row);
    if (value.empty() || !columns.OutputOf(row).empty()) return;
    if (const char mark = FormulaMark(value); mark != 0 && !IsNegativeNumber(value)) {
      if (!own_marks) own_marks = FormulaMarksIn(table, columns.output);
      if (!own_marks->contains(mark)) value.insert(0, "'");
    }
    // A row that stops short gets the delimiters that it lacks.
    const size_t last = std::min(columns.output, row.cells.size() - 1);
    std::string_view old = row.cells[last].typed;
    if (last < columns.output) old.remove_prefix(old.size());
    write({copied, old.begin()});
    write(std::string(columns.output - last, dialect.delimiter));
    if (dialect.is_padded && columns.output > 0) write(" ");
    write(FormatCsvCell(value, dialect, old.find('"') != std::string_view::npos));
    copied = old.data() + old.size();
  });
  write({copied, table.text().data() + table.text().size()});
}

std::string WithAnswers(std::string_view bytes, const TableAnswers& answers) {
  const Table old{std::string(bytes)};
  const TableColumns columns = ChooseColumns(old);
  const auto is_blank = [](const std::string& cell) {
    return cell.find_first_not_of(" \t") == std::string::npos;
  };
  for (const auto& [inputs, output] : answers) {
    if (inputs.size() != columns.inputs.size())
      throw LineError(
          0, fmt::format("a row has {} inputs, not {}", columns.inputs.size(), inputs.size()));
    if (is_blank(output) || std::ranges::all_of(inputs, is_blank))
      throw LineError(0, "a table cannot hold an example whose output, or every input, is empty");
  }
  std::string text;
  const auto answer_to = [&](const CsvRow& row) {
    const auto answer = answers.find(InputCells(row, columns));
    return answer == answers.end() ? "" : answer->second;
  };
  FillTable(Table(WithRowsFor(answers, old, columns)), columns, answer_to,
            [&](std::string_view piece) { text += piece; });
  return Encode(text, old.encoding());
}

}  // namespace levin
