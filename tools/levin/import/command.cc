// levin import: writes a problem file for each problem of another system, never over another file.
#include <fmt/format.h>
#include <unistd.h>

#include <boost/json/value.hpp>
#include <iostream>
#include <optional>
#include <set>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "bank/problem.h"
#include "config/document/parse.h"
#include "config/document/yaml_writer.h"
#include "config/io/atomic_file.h"
#include "config/io/json_text.h"
#include "config/io/text.h"
#include "config/settings.h"
#include "tools/levin/commands/commands.h"
#include "tools/levin/display/text.h"
#include "tools/levin/import/formats.h"

namespace levin {
namespace {

constexpr size_t kMaxImportBytes = size_t{256} << 20;

struct ImportOptions {
  std::filesystem::path file;
  std::filesystem::path bank;
  std::filesystem::path background;
  bool json = false;
};

// A name that is safe as a file's, and easy to type in a shell.
std::string Slug(std::string_view name) {
  constexpr size_t kLongest = 100;
  std::string slug;
  bool gap = false;
  for (const char c : EscapeInvalidUtf8(name)) {
    const bool continues_letter = (c & 0xc0) == 0x80;
    if (slug.size() >= kLongest && !continues_letter) break;
    const bool kept = absl::ascii_isalnum(c) || c == '_' || !absl::ascii_isascii(c);
    if (kept && gap && !slug.empty()) slug += '-';
    if (kept) slug += c;
    gap = !kept;
  }
  return slug.empty() ? "problem" : slug;
}

// The same file always gives the same ids, so importing it twice makes no copies.
std::string UniqueId(const std::string& slug, std::set<std::string>& used) {
  std::string id = slug;
  for (int number = 2; !used.insert(LowerCase(id)).second; ++number) {
    id = fmt::format("{}-{}", slug, number);
  }
  return id;
}

std::string ReadForeignText(const std::filesystem::path& path) {
  try {
    if (path.extension() == ".gz") throw LineError(0, "this is compressed; run gunzip on it first");
    return DecodeText(ReadFile(path, kMaxImportBytes));
  } catch (const LineError& error) {
    throw InputError(error.In(path.native()));
  }
}

FactFile ReadBackground(const ImportOptions& options) {
  const bool is_given = !options.background.empty();
  // This is where Popper keeps it.
  const std::filesystem::path path =
      is_given ? options.background : options.file.parent_path() / "bk.pl";
  const bool is_beside = options.file.extension() == ".pl" && access(path.c_str(), R_OK) == 0;
  return {EscapeInvalidUtf8(path.native()), is_given || is_beside ? ReadForeignText(path) : "",
          is_given};
}

class BankWriter {
 public:
  explicit BankWriter(const ImportOptions& options) : options_(options) {}

  void Write(ForeignFile foreign) {
    try {
      if (!foreign.problems.empty()) {
        std::filesystem::create_directories(options_.bank);
        if (!foreign.settings.empty()) WriteSettings(foreign.settings);
      }
    } catch (const std::system_error& error) {
      throw InputError(
          fmt::format("cannot write to {}: {}", options_.bank.string(), error.code().message()));
    }
    notes_.insert(notes_.end(), foreign.notes.begin(), foreign.notes.end());
    for (ForeignProblem& problem : foreign.problems) WriteProblem(std::move(problem));
  }

  const boost::json::array& ids() const { return ids_; }
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  void WriteSettings(const boost::json::object& settings) {
    const std::string text = FormatYaml(ToNode(settings));
    try {
      CheckFileSize(text.size(), kMaxInputBytes);
      ParseSettings(text);
    } catch (const InputError& error) {
      throw InputError(fmt::format("the facts cannot be settings: {}", error.what()));
    }
    if (const std::optional<std::string> name = FindSettingsFile(options_.bank)) {
      if (ReadFile(options_.bank / *name, kMaxInputBytes) == text) return;
      throw InputError(
          fmt::format("the facts go in the settings, but {} holds others; import "
                      "into a new bank",
                      (options_.bank / *name).string()));
    }
    AtomicFile file(options_.bank / kSettingsFile);
    file.Write(text);
    file.Create();
    List(kSettingsFile);
  }

  void WriteProblem(ForeignProblem problem) {
    const std::string name = problem.name.empty() ? options_.file.stem().string() : problem.name;
    const std::string id = UniqueId(Slug(name), used_);
    try {
      boost::json::value contents = std::move(problem.fields);
      if (problem.is_untyped) contents = FormatYaml(ToNode(contents));
      // The source stays, so a file is not worth a wait for the disk.
      List(SaveProblem(options_.bank, id, contents, Scope(), {.sync = false}).file);
      ids_.emplace_back(id);
    } catch (const InputError& refusal) {
      notes_.push_back(fmt::format("left out {}: {}", Excerpt(name), refusal.what()));
    }
  }

  void List(std::string_view file) const {
    if (!options_.json) std::cout << Printable((options_.bank / file).string()) << '\n';
  }

  const ImportOptions& options_;
  std::set<std::string> used_ = {"levin"};
  boost::json::array ids_;
  std::vector<std::string> notes_;
};

}  // namespace

ExitStatus RunImport(Flags& flags) {
  ImportOptions options;
  flags.Argument("FILE", "DreamCoder tasks, SyGuS, Metagol or Popper examples, or OEIS's stripped",
                 options.file);
  flags.Argument("BANK", "The folder to write to", options.bank);
  flags.Text("--background", "BK.pl", "Take these ground facts as definitions, to learn relations",
             options.background);
  flags.Json(options.json);
  flags.Parse();

  const std::string source = EscapeInvalidUtf8(options.file.native());
  const std::string text = ReadForeignText(options.file);
  BankWriter writer(options);
  try {
    ReadForeignFile(text, ReadBackground(options),
                    [&](ForeignFile part) { writer.Write(std::move(part)); });
  } catch (const LineError& error) {
    throw InputError(error.In(source));
  }
  for (const std::string& note : writer.notes())
    std::cerr << Printable(fmt::format("{}: {}", source, note)) << '\n';
  if (writer.ids().empty()) throw InputError(fmt::format("{}: no problem was imported", source));
  if (options.json) {
    const boost::json::array left_out(writer.notes().begin(), writer.notes().end());
    std::cout << JsonText(boost::json::object{{"imported", writer.ids()}, {"notes", left_out}})
              << '\n';
  }
  return ExitStatus::kDone;
}

}  // namespace levin
