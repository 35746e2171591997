// levin fill: learns a column of a table from the rows that have it, and fills in the rest.
#include <fmt/format.h>

#include <boost/json/value.hpp>
#include <iostream>
#include <memory>
#include <set>
#include <span>
#include <utility>

#include "bank/file_names.h"
#include "bank/listing.h"
#include "bank/problem_reader.h"
#include "bank/table_problem.h"
#include "config/io/destination.h"
#include "config/io/json_text.h"
#include "tools/levin/commands/ask.h"
#include "tools/levin/commands/commands.h"
#include "tools/levin/commands/search.h"
#include "tools/levin/commands/stop_on_signal.h"
#include "tools/levin/display/pages.h"
#include "tools/levin/display/text.h"
#include "tools/levin/fill/filler.h"
#include "tools/levin/query/details.h"

namespace levin {
namespace {

constexpr size_t kMaxTableBytes = size_t{1} << 30;

struct FillOptions {
  std::filesystem::path table;
  std::string column;
  std::vector<std::string> from;
  std::filesystem::path output;
  bool ask = false;
  RunOptions run;
};

FillOptions ParseFillFlags(Flags& flags) {
  FillOptions options;
  flags.Argument("TABLE", "A CSV or TSV file with a header", options.table);
  flags.Text("--column", "NAME", "The column to fill (default: the last)", options.column);
  flags.Value("--from", "A,B", "The columns to learn it from (default: all the others)",
              [&](const std::string& names) {
                CsvReader reader(names, {.is_padded = true});
                const CsvRow* row = reader.Next();
                if (row == nullptr) throw InputError("--from must name a column");
                for (const CsvCell& cell : row->cells) options.from.push_back(cell.text);
              });
  flags.Text("-o,--output", "FILE", "Write the table here, and not to standard output",
             options.output);
  flags.Switch("--ask", "Ask for the most telling rows until it is sure", options.ask);
  ParseSolveFlags(flags, options.run);
  options.run.engine.hasty = true;
  if (options.run.json && options.output.empty()) throw InputError("--json needs -o");
  return options;
}

// "3, 7-9, 12", and how many more there are if that is long.
std::string ListLines(std::span<const RowPlace> rows) {
  constexpr size_t kMostRanges = 200;
  std::vector<std::string> ranges;
  while (!rows.empty() && ranges.size() < kMostRanges) {
    size_t length = 1;
    while (length < rows.size() && rows[length].line == rows[length - 1].line + 1) ++length;
    ranges.push_back(length == 1 ? fmt::to_string(rows[0].line)
                                 : fmt::format("{}-{}", rows[0].line, rows[length - 1].line));
    rows = rows.subspan(length);
  }
  if (!rows.empty()) ranges.push_back(fmt::format("and {} more", rows.size()));
  return fmt::to_string(fmt::join(ranges, ", "));
}

// Every doubtful data row. Those that the problem holds come first, in the order of `detail`.
boost::json::array RankDoubtful(const boost::json::object& detail,
                                std::span<const RowPlace> unlabelled_rows,
                                const FillResult& result) {
  boost::json::array rows;
  std::set<size_t> ranked;
  for (const boost::json::value& index : detail.at("doubtful").as_array()) {
    const size_t row = unlabelled_rows[index.to_number<size_t>()].index;
    rows.push_back(row);
    ranked.insert(row);
  }
  for (const RowPlace& row : result.doubtful) {
    if (!ranked.contains(row.index)) rows.push_back(row.index);
  }
  return rows;
}

std::string FillPage(const boost::json::object& detail, const FillResult& result,
                     std::span<const std::string> arguments,
                     std::span<const RowPlace> unlabelled_rows) {
  std::vector<std::vector<std::string>> page;
  const auto add = [&](const char* label, std::span<const RowPlace> rows, std::string_view what) {
    if (rows.empty()) return;
    page.push_back({label, fmt::format("{} {}, on line{} {}", Plural(rows.size(), "row"), what,
                                       rows.size() == 1 ? "" : "s", ListLines(rows))});
  };
  page.push_back({"program", std::string(detail.at("program").as_string())});
  page.push_back({"from", fmt::to_string(fmt::join(arguments, ", "))});
  page.push_back({"filled", Plural(result.filled, "cell") +
                                (detail.at("trusted") == true ? ", trusted" : ", not trusted")});
  add("suspect", result.contradicted, "of yours that the program disagrees with");
  add("empty", result.failed, "that the program fails on");
  add("doubtful", result.doubtful, "to check");
  boost::json::error_code error;
  const boost::json::value* asked = detail.at("question").find_pointer("/index", error);
  if (asked != nullptr && asked->is_number()) {
    page.push_back({"next", fmt::format("fill in line {} yourself, or use --ask",
                                        unlabelled_rows[asked->to_number<size_t>()].line)});
  }
  return FormatTable(page);
}

class FillCommand {
 public:
  explicit FillCommand(FillOptions options)
      : options_(std::move(options)),
        stamp_(StampOf(options_.table)),
        table_(ReadFile(options_.table, kMaxTableBytes), options_.column),
        columns_(ChooseColumns(table_, options_.column, options_.from)) {}

  ExitStatus Run() {
    options_.run.engine.problem = ReadColumnProblem();
    // Made now, so that a wrong path costs no search.
    Destination destination(options_.output, table_.encoding());
    std::shared_ptr<const Snapshot> snapshot = options_.ask ? Ask() : nullptr;
    const StopOnSignal stop_on_signal;
    options_.run.engine.stop = stop_on_signal.token();
    if (!snapshot) snapshot = Solve(options_.run);

    const ProblemView& view = *snapshot->problems.front();
    const bool is_solved = view.program() != nullptr;
    boost::json::object detail = DetailProblem(*snapshot, view);
    Filler filler(*snapshot, view, columns_, answers_);
    if (is_solved || !answers_.empty()) Write(filler, destination);
    if (is_solved) {
      detail["doubtful"] = RankDoubtful(detail, unlabelled_rows_, filler.result());
      std::cerr << FillPage(detail, filler.result(), InputNames(), unlabelled_rows_);
    } else {
      std::cerr << ProblemPage(detail, true)
                << (answers_.empty() ? "Nothing was written.\n"
                                     : "Only your answers were written.\n");
    }
    if (options_.run.json) std::cout << JsonText(detail) << '\n';
    return is_solved ? ExitStatus::kDone : ExitStatus::kNoValue;
  }

 private:
  std::shared_ptr<const Snapshot> Ask() {
    // With no empty cell, the questions would be made up.
    if (unlabelled_rows_.empty()) return nullptr;
    return Converse(options_.run,
                    [&](const Example& answer, Type /*type*/) { answers_.push_back(answer); });
  }

  std::vector<std::string> InputNames() const {
    std::vector<std::string> names;
    names.reserve(columns_.inputs.size());
    for (const size_t column : columns_.inputs) names.push_back(table_.names()[column]);
    return names;
  }

  ProblemPtr ReadColumnProblem() {
    TableProblem read = ReadTableProblem(table_, columns_);
    unlabelled_rows_ = std::move(read.unlabelled_rows);
    Problem problem = ReadProblem(read.document, options_.table.native(), Scope());
    if (!problem.task) throw InputError(problem.error);
    problem.id = std::string(BaseName(problem.id));
    problem.name = table_.names()[columns_.output];
    problem.revision = RevisionOf(table_.text());
    return std::make_shared<const Problem>(std::move(problem));
  }

  void Write(Filler& filler, Destination& destination) const {
    const auto value_of = [&](const CsvRow& row) {
      if (options_.run.engine.stop.stop_requested()) throw InputError("stopped on request");
      return filler.ValueOf(row);
    };
    FillTable(table_, columns_, value_of, [&](std::string_view text) { destination.Write(text); });
    const std::optional<Stamp> now = StampOf(options_.table);
    if (now != stamp_ && now == StampOf(options_.output)) {
      throw LineError(0, "the table changed meanwhile, so it was left as it is");
    }
    destination.Finish();
  }

  FillOptions options_;
  std::optional<Stamp> stamp_;
  Table table_;
  TableColumns columns_;
  std::vector<RowPlace> unlabelled_rows_;
  std::vector<Example> answers_;
};

}  // namespace

ExitStatus RunFill(Flags& flags) {
  const FillOptions options = ParseFillFlags(flags);
  try {
    return FillCommand(options).Run();
  } catch (const LineError& error) {
    throw InputError(error.In(options.table.native()));
  }
}

}  // namespace levin
