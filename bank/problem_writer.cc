// ProblemFromJson and SaveProblem: new problem files, from programs rather than people.
#include <fcntl.h>
#include <fmt/format.h>
#include <unictype.h>
#include <unistd.h>
#include <unistr.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <cerrno>
#include <cstdio>
#include <random>
#include <span>
#include <system_error>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "bank/file_names.h"
#include "bank/listing.h"
#include "bank/problem.h"
#include "bank/problem_reader.h"
#include "config/document/parse.h"
#include "config/io/file_descriptor.h"
#include "config/io/text.h"
#include "config/memory.h"

namespace levin {
namespace {

namespace fs = std::filesystem;

void EmitText(const std::string& text, YAML::Emitter& out) {
  const auto* rest = reinterpret_cast<const uint8_t*>(text.data());
  for (const uint8_t* end = rest + text.size(); rest < end;) {
    ucs4_t code = 0;
    rest += u8_mbtouc(&code, rest, end - rest);
    // yaml-cpp would replace the first kind, and leave the second for a reader to refuse or fold.
    if (uc_is_property_not_a_character(code)) {
      throw LineError(0, fmt::format("U+{:04X} is not a character, and cannot be written", code));
    }
    if (code == 0x7f || code == 0x2028 || code == 0x2029) out << YAML::EscapeNonAscii;
  }
  out << YAML::DoubleQuoted << text;
}

// On one line.
void EmitValue(const Node& node, YAML::Emitter& out) {
  if (node.kind == Node::Kind::kQuoted) {
    EmitText(node.text, out);
  } else if (node.is_null()) {
    out << YAML::LowerNull << YAML::Null;
  } else if (node.is_scalar()) {
    out << node.text;
  } else if (node.is_sequence()) {
    out << YAML::Flow << YAML::BeginSeq;
    for (const Node& item : node.items) EmitValue(item, out);
    out << YAML::EndSeq;
  } else {
    out << YAML::Flow << YAML::BeginMap;
    for (size_t i = 0; i < node.items.size(); i += 2) {
      EmitValue(node.items[i + 1], out << node.items[i].text);
    }
    out << YAML::EndMap;
  }
}

// A list of mappings, such as the examples, gets a line for each.
std::string FormatProblem(const Node& document) {
  YAML::Emitter out;
  out << YAML::BeginMap;
  for (size_t i = 0; i < document.items.size(); i += 2) {
    const std::string key = LowerCase(document.items[i].text);
    const Node& value = document.items[i + 1];
    if (key == "$schema") continue;
    out << key;
    if (value.is_sequence() && !value.items.empty() &&
        value.items[0].kind == Node::Kind::kMapping) {
      out << YAML::BeginSeq;
      for (const Node& item : value.items) EmitValue(item, out);
      out << YAML::EndSeq;
    } else {
      EmitValue(value, out);
    }
  }
  out << YAML::EndMap;
  return fmt::format("{}\n", out.c_str());
}

struct Draft {
  Problem problem;
  std::string bytes;
};

Draft MakeDraft(const boost::json::value& json, std::string_view id, const Scope& scope) {
  const std::string file = fmt::format("{}.yaml", id);
  Draft draft;
  try {
    if (json.is_string()) {
      draft.bytes = json.get_string();
    } else {
      // Checked as JSON first, where a number is never text.
      const Node document = ToNode(json);
      draft.problem = ReadProblem(document, file, scope);
      if (!draft.problem.task) return draft;
      draft.bytes = FormatProblem(document);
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

void CheckCall(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

// Writes a hidden file and then gives it its name, so that no reader sees a part. It takes the
// place of the files in `replaced`.
void WriteWhole(const fs::path& path, std::string_view bytes, std::span<const fs::path> replaced) {
  const fs::path hidden = path.parent_path() / fmt::format(".new-{:08x}", std::random_device()());
  const FileDescriptor file(open(hidden.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  CheckCall(file.is_open());
  const absl::Cleanup remove_hidden = [&] { unlink(hidden.c_str()); };
  while (!bytes.empty()) {
    const ssize_t count = write(file.get(), bytes.data(), bytes.size());
    CheckCall(count > 0);
    bytes.remove_prefix(count);
  }
  CheckCall(fsync(file.get()) == 0);
  // Moved, not removed, so that the id never has two files or none.
  for (const fs::path& old : replaced) fs::rename(old, path);
  // Unlike rename, link refuses a name that was taken in the meantime.
  CheckCall((replaced.empty() ? link : rename)(hidden.c_str(), path.c_str()) == 0);
}

}  // namespace

Problem ProblemFromJson(const boost::json::value& json, std::string_view id, const Scope& scope) {
  return MakeDraft(json, id, scope).problem;
}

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
    WriteWhole(path, draft.bytes, replaced);
    return draft.problem;
  } catch (const std::system_error& error) {
    throw InputError(
        fmt::format("cannot write {} to the bank: {}", Excerpt(id), error.code().message()));
  }
}

}  // namespace levin
