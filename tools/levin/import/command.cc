#include "tools/levin/import/command.h"

#include <fmt/format.h>

#include <boost/json/value.hpp>
#include <iostream>
#include <set>
#include <system_error>

#include "absl/strings/ascii.h"
#include "bank/problem.h"
#include "config/io/json_text.h"
#include "config/io/text.h"
#include "tools/levin/commands/commands.h"
#include "tools/levin/display/text.h"
#include "tools/levin/import/formats.h"

namespace levin {
namespace {

constexpr size_t kMaxImportBytes = size_t{64} << 20;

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

}  // namespace

void RunImport(const ImportOptions& options, std::ostream& out, std::ostream& notes) {
  const std::string source = EscapeInvalidUtf8(options.file.native());
  ForeignFile foreign;
  try {
    foreign = ReadForeignFile(DecodeText(ReadFile(options.file, kMaxImportBytes)));
  } catch (const LineError& error) {
    throw InputError(error.In(source));
  }
  std::error_code error;
  if (!foreign.problems.empty()) std::filesystem::create_directories(options.bank, error);
  if (error) {
    throw InputError(fmt::format("cannot make {}: {}", options.bank.string(), error.message()));
  }

  std::set<std::string> used = {"levin"};
  boost::json::array written;
  for (ForeignProblem& problem : foreign.problems) {
    const std::string name = problem.name.empty() ? options.file.stem().string() : problem.name;
    const std::string id = UniqueId(Slug(name), used);
    try {
      const Problem saved = SaveProblem(options.bank, id, std::move(problem.fields), Scope());
      written.emplace_back(id);
      if (!options.json) out << Printable((options.bank / saved.file).string()) << '\n';
    } catch (const InputError& refusal) {
      foreign.notes.push_back(fmt::format("left out {}: {}", Excerpt(name), refusal.what()));
    }
  }

  for (const std::string& note : foreign.notes) notes << Printable(source + ": " + note) << '\n';
  if (written.empty()) throw InputError(fmt::format("{}: no problem was imported", source));
  if (options.json) {
    const boost::json::array left_out(foreign.notes.begin(), foreign.notes.end());
    out << JsonText(boost::json::object{{"imported", written}, {"notes", left_out}}) << '\n';
  }
}

ExitStatus RunImport(Flags& flags) {
  ImportOptions options;
  flags.Argument("FILE", "DreamCoder tasks, SyGuS, or Metagol or Popper facts", options.file);
  flags.Argument("BANK", "The folder to write to", options.bank);
  flags.Json(options.json);
  flags.Parse();
  RunImport(options, std::cout, std::cerr);
  return ExitStatus::kDone;
}

}  // namespace levin
