#include "tools/levin/export/export.h"

#include <fmt/format.h>

#include "interpreter/errors.h"
#include "scheduler/engine/snapshot.h"
#include "tools/levin/export/dot.h"
#include "tools/levin/export/prolog/writer.h"
#include "tools/levin/export/python/writer.h"
#include "tools/levin/export/selection.h"
#include "tools/levin/export/yaml.h"

namespace levin {

ExportFormat ParseExportFormat(std::string_view name) {
  if (name == "python") return ExportFormat::kPython;
  if (name == "prolog") return ExportFormat::kProlog;
  if (name == "dot") return ExportFormat::kDot;
  if (name == "yaml") return ExportFormat::kYaml;
  throw InputError(fmt::format("cannot export to '{}': choose python, prolog, dot or yaml", name));
}

Exported Export(const Snapshot& snapshot, ExportFormat format, std::span<const std::string> words) {
  Exported exported;
  const auto lone_calls =
      format == ExportFormat::kDot ? exports::LoneCalls::kKept : exports::LoneCalls::kWrittenOut;
  const exports::Module module = exports::Select(snapshot, words, lone_calls, exported.notes);
  switch (format) {
    case ExportFormat::kPython:
      exported.text = exports::WritePython(module);
      break;
    case ExportFormat::kProlog:
      exported.text = exports::WriteProlog(module);
      break;
    case ExportFormat::kDot:
      exported.text = exports::WriteDot(module);
      break;
    case ExportFormat::kYaml:
      exported.text = exports::WriteYaml(module, snapshot.settings->vocabulary);
      break;
  }
  return exported;
}

}  // namespace levin
