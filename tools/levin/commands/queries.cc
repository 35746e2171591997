// The commands that only read what was learnt, apart from eval.

#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

#include "fmt/core.h"
#include "interpreter/builtins.h"
#include "interpreter/errors.h"
#include "tools/levin/commands/commands.h"
#include "tools/levin/display/pages.h"
#include "tools/levin/display/text.h"
#include "tools/levin/export/export.h"
#include "tools/levin/query/callable.h"
#include "tools/levin/query/details.h"
#include "tools/levin/query/json_text.h"
#include "tools/levin/report/report.h"

namespace levin {
namespace {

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

ExitStatus RunStatus(const QueryOptions& options) {
  return PrintAnswer(options, DescribeBank(*LoadSnapshot(options.location)), StatusPage);
}

ExitStatus RunLibrary(const QueryOptions& options, const LibraryFilter& filter) {
  return PrintAnswer(options, DescribeLibrary(*LoadSnapshot(options.location), filter),
                     LibraryPage);
}

ExitStatus RunShow(const QueryOptions& options, const std::string& word) {
  const std::shared_ptr<const Snapshot> snapshot = LoadSnapshot(options.location);
  if (const ProblemView* view = snapshot->Find(word)) {
    return PrintAnswer(options, DetailProblem(*snapshot, *view),
                       [](const boost::json::object& problem) { return ProblemPage(problem); });
  }
  if (const LibraryEntry* entry = snapshot->library().Find(word)) {
    return PrintAnswer(options, DetailEntry(*snapshot, *entry), EntryPage);
  }
  const FunctionPtr function = snapshot->scope().Find(word);
  if (function == nullptr || function->is_defined()) RefuseUnknownWord(word);
  return ShowBuiltin(options, function->builtin());
}

ExitStatus RunExport(const Location& location, const std::string& format,
                     const std::vector<std::string>& words) {
  const ExportFormat parsed = ParseExportFormat(format);
  const Exported exported = Export(*LoadSnapshot(location), parsed, words);
  std::cout << exported.text;
  for (const std::string& note : exported.notes) std::cerr << Printable(note) + '\n';
  return ExitStatus::kDone;
}

ExitStatus RunReport(const Location& location, const std::filesystem::path& file) {
  const std::shared_ptr<const Snapshot> snapshot = LoadSnapshot(location);
  const std::string page =
      RenderReport(*snapshot, LoadHistory(location),
                   std::filesystem::canonical(location.bank).filename().string());
  std::ofstream stream(file, std::ios::binary);
  if (!(stream << page << std::flush)) {
    const std::string cause = std::generic_category().message(errno);
    throw InputError(fmt::format("cannot write {}: {}", file.string(), cause));
  }
  return ExitStatus::kDone;
}

}  // namespace levin
