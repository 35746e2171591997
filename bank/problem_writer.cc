// SaveProblem: new problem files, from programs rather than people.
#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <system_error>
#include <vector>

#include "absl/strings/ascii.h"
#include "bank/file_names.h"
#include "bank/listing.h"
#include "bank/problem.h"
#include "bank/problem_reader.h"
#include "config/document/parse.h"
#include "config/document/yaml_writer.h"
#include "config/io/atomic_file.h"
#include "config/io/json_value.h"
#include "config/io/text.h"

namespace levin {
namespace {

namespace fs = std::filesystem;

struct Draft {
  Problem problem;
  std::string bytes;
};

Draft MakeDraft(const boost::json::value& json, std::string_view id, const Scope& scope) {
  const std::string file = fmt::format("{}.yaml", id);
  Draft draft;
  try {
    if (IsText(json)) {
      draft.bytes = json.get_string();
    } else {
      // Checked as JSON first, where a number is never text.
      const Node document = ToNode(json);
      draft.problem = ReadProblem(document, file, scope);
      if (!draft.problem.task) return draft;
      draft.bytes = FormatYaml(document);
    }
    CheckFileSize(draft.bytes.size(), kMaxInputBytes);
    draft.problem = ParseProblem(draft.bytes, file, scope);
  } catch (const LineError& error) {
    draft.problem = InvalidProblem(file, error);
  }
  return draft;
}

void CheckId(const fs::path& bank, std::string_view id) {
  const auto refuse = [&](std::string_view why) {
    throw InputError(fmt::format("{} cannot be an id: {}", Excerpt(id), why));
  };
  if (const std::string_view fault = FaultInId(id); !fault.empty()) refuse(fault);
  if (std::ranges::any_of(id, absl::ascii_iscntrl)) refuse("it has a control character");
  const fs::path root = fs::canonical(bank);
  const fs::path directory = fs::weakly_canonical((root / id).parent_path());
  if (std::ranges::mismatch(root, directory).in1 != root.end()) {
    refuse("it leaves the bank through a link");
  }
}

}  // namespace

Problem SaveProblem(const fs::path& bank, std::string_view id, const boost::json::value& json,
                    const Scope& scope, const SaveOptions& options) {
  try {
    CheckId(bank, id);
    const Draft draft = MakeDraft(json, id, scope);
    if (!draft.problem.task) throw InputError(draft.problem.error);
    std::vector<fs::path> replaced;
    for (const std::string& file : FilesWithId(bank, id)) replaced.push_back(bank / file);
    if (!options.replace && !replaced.empty()) {
      throw InputError(fmt::format("the id {} is taken", Excerpt(id)));
    }
    if (options.check) options.check(draft.problem, draft.bytes.size());
    const fs::path path = bank / draft.problem.file;
    fs::create_directories(path.parent_path());
    AtomicFile file(path);
    file.Write(draft.bytes);
    if (options.sync) file.Sync();
    // Moved, not removed, so that the id never has two files or none.
    for (const fs::path& old : replaced) fs::rename(old, path);
    replaced.empty() ? file.Create() : file.Replace();
    return draft.problem;
  } catch (const std::system_error& error) {
    throw InputError(
        fmt::format("cannot write {} to the bank: {}", Excerpt(id), error.code().message()));
  }
}

}  // namespace levin
