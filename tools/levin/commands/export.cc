#include <iostream>
#include <map>

#include "fmt/core.h"
#include "interpreter/errors.h"
#include "scheduler/engine/query.h"
#include "tools/levin/commands/commands.h"
#include "tools/levin/display/text.h"
#include "tools/levin/export/dot.h"
#include "tools/levin/export/prolog/writer.h"
#include "tools/levin/export/python/writer.h"
#include "tools/levin/export/stitch.h"
#include "tools/levin/export/yaml.h"
#include "tools/levin/query/present.h"
#include "tools/levin/query/selection.h"

namespace levin {

ExitStatus RunExport(Flags& flags) {
  std::string format;
  bool all = false;
  bool with_tests = false;
  Location location;
  flags.Text("--to", "FORMAT", "python, prolog, dot, yaml or stitch", format);
  flags.Require("--to");
  flags.Switch("--all", "Also what was learnt from deleted problems and other banks", all);
  flags.Switch("--with-tests", "For Python: add the examples and tests as unit tests", with_tests);
  flags.BankAndState(location);
  const std::vector<std::string> words = flags.ParseWithWords(
      "Ids or names may follow. With none: the bank's problems, and what they call.");

  using exports::Module;
  std::shared_ptr<const Snapshot> snapshot;
  const std::map<std::string, std::function<std::string(const Module&)>> writers = {
      {"python", [&](const Module& module) { return WritePython(module, with_tests); }},
      {"prolog", exports::WriteProlog},
      {"dot", exports::WriteDot},
      {"yaml",
       [&](const Module& module) { return WriteYaml(module, snapshot->settings->vocabulary); }},
      {"stitch", exports::WriteStitch}};
  if (!writers.contains(format)) {
    throw InputError(
        fmt::format("cannot export to '{}': choose python, prolog, dot, yaml or stitch", format));
  }
  if (with_tests && format != "python") throw InputError("--with-tests needs --to python");

  snapshot = LoadSnapshot(location);
  std::vector<std::string> notes;
  std::cout << writers.at(format)(exports::Select(
      all || !words.empty() ? *snapshot : WithoutDeleted(*snapshot), words,
      format == "dot" ? exports::LoneCalls::kKept : exports::LoneCalls::kWrittenOut, notes));
  for (const std::string& note : notes) std::cerr << Printable(note) + '\n';
  return ExitStatus::kDone;
}

}  // namespace levin
