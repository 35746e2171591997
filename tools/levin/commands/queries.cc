// The commands that only read what was learnt, apart from eval.

#include <iostream>

#include "config/io/destination.h"
#include "config/io/json_text.h"
#include "interpreter/builtins.h"
#include "interpreter/errors.h"
#include "scheduler/engine/query.h"
#include "tools/levin/commands/commands.h"
#include "tools/levin/display/pages.h"
#include "tools/levin/query/callable.h"
#include "tools/levin/query/details.h"
#include "tools/levin/query/entries.h"
#include "tools/levin/query/present.h"
#include "tools/levin/report/report.h"

namespace levin {
namespace {

struct QueryOptions {
  Location location;
  bool json = false;
};

QueryOptions ParseQueryFlags(Flags& flags) {
  QueryOptions options;
  flags.BankAndState(options.location);
  flags.Json(options.json);
  flags.Parse();
  return options;
}

template <typename Json, typename Page>
ExitStatus PrintAnswer(const QueryOptions& options, const Json& answer, Page page) {
  std::cout << (options.json ? JsonText(answer) + '\n' : page(answer));
  return ExitStatus::kDone;
}

ExitStatus ShowBuiltin(const QueryOptions& options, const Builtin& builtin) {
  const boost::json::object fields{{"builtin", builtin.name},
                                   {"type", builtin.type},
                                   {"usage", builtin.usage},
                                   {"summary", builtin.summary}};
  return PrintAnswer(options, fields, FieldsPage);
}

}  // namespace

ExitStatus RunStatus(Flags& flags) {
  const QueryOptions options = ParseQueryFlags(flags);
  // The process is about to end, and freeing a large bank would take a fifth of its time.
  static const auto* const snapshot = new std::shared_ptr(LoadSnapshot(options.location));
  static const auto* const bank = new boost::json::object(DescribeBank(**snapshot));
  return PrintAnswer(options, *bank, StatusPage);
}

ExitStatus RunLibrary(Flags& flags) {
  LibraryFilter filter;
  flags.Text("--type", "TYPE", "Only those that fit a type: '[int] -> int'", filter.type);
  flags.Text("--origin", "ORIGIN", "Only those that are mined, solution or defined", filter.origin);
  flags.Text("--name", "NAME", "Only the one that has or had this name", filter.name);
  const QueryOptions options = ParseQueryFlags(flags);
  return PrintAnswer(options, DescribeLibrary(*LoadSnapshot(options.location), filter),
                     LibraryPage);
}

ExitStatus RunShow(Flags& flags) {
  std::string word;
  std::optional<size_t> top;
  flags.Argument("ID-OR-NAME", "A problem's id, or a function's name", word);
  flags.Number("--top", "List a problem's N best programs, with their bits", top);
  const QueryOptions options = ParseQueryFlags(flags);
  const std::shared_ptr<const Snapshot> snapshot = LoadSnapshot(options.location);
  if (const ProblemView* view = snapshot->Find(word)) {
    boost::json::object detail = DetailProblem(*snapshot, *view);
    if (top) detail["programs"] = TopPrograms(*snapshot, *view, *top);
    return PrintAnswer(options, detail,
                       [](const boost::json::object& problem) { return ProblemPage(problem); });
  }
  if (const LibraryEntry* entry = snapshot->library().Find(word)) {
    return PrintAnswer(options, DetailEntry(*snapshot, *entry), EntryPage);
  }
  const FunctionPtr function = snapshot->scope().Find(word);
  if (function == nullptr || function->is_defined()) RefuseUnknownWord(word);
  return ShowBuiltin(options, function->builtin());
}

ExitStatus RunReport(Flags& flags) {
  std::filesystem::path file;
  Location location;
  flags.Text("-o,--out", "FILE", "The file to write", file);
  flags.Require("--out");
  flags.BankAndState(location);
  flags.Parse();

  const std::shared_ptr<const Snapshot> snapshot = LoadSnapshot(location);
  WriteFile(file, RenderReport(WithoutDeleted(*snapshot), LoadHistory(location),
                               std::filesystem::canonical(location.bank).filename().string()));
  return ExitStatus::kDone;
}

}  // namespace levin
