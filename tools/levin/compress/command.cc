#include "tools/levin/compress/command.h"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <iostream>
#include <sstream>
#include <system_error>

#include "compress/miner.h"
#include "interpreter/errors.h"
#include "tools/levin/commands/commands.h"
#include "tools/levin/compress/input.h"
#include "tools/levin/compress/notation.h"
#include "tools/levin/compress/result.h"

namespace levin {
namespace {

constexpr int kMaxCompressThreads = 256;

void CheckFlagRange(std::string_view flag, int value, int least, int most) {
  if (value >= least && value <= most) return;
  throw InputError(fmt::format("{} must be from {} to {}, not {}", flag, least, most, value));
}

CorpusFormat ParseCorpusFormat(const std::string& flag, const std::string& name) {
  if (name == "programs-list") return CorpusFormat::kProgramsList;
  if (name == "dreamcoder") return CorpusFormat::kDreamCoder;
  throw InputError(flag + " must be programs-list or dreamcoder");
}

// Calls `parse` on the file's text, and puts the file's name before any error.
template <typename Parse>
auto ParseInputFile(const std::filesystem::path& path, Parse parse) {
  try {
    std::ifstream file(path, std::ios::binary);
    file.peek();  // A directory opens, and fails only when it is read.
    if (!file) throw InputError(std::generic_category().message(errno));
    std::ostringstream text;
    text << file.rdbuf();
    return parse(text.view());
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

void WriteResultFile(const std::filesystem::path& path, std::string_view text) {
  std::error_code ignored;  // Opening the file reports the same cause.
  std::filesystem::create_directories(path.parent_path(), ignored);
  std::ofstream file(path, std::ios::binary);
  file << text << '\n';
  file.close();
  if (!file) {
    throw InputError(fmt::format("{}: {}", path.string(), std::generic_category().message(errno)));
  }
}

compress::Library MineLibrary(std::vector<compress::Program> programs, Notation& notation,
                              const CompressOptions& options) {
  compress::MinerOptions miner;
  miner.max_abstractions = options.iterations;
  miner.step_budget = options.steps.value_or(compress::kUnlimitedSteps);
  miner.search.max_arity = options.max_arity;
  miner.search.higher_order = !options.first_order;
  miner.search.threads = options.threads;
  compress::Library library = Mine(notation.forest(), std::move(programs), miner).library;
  for (const auto& stage : library.stages()) notation.Name(stage.abstraction);
  return library;
}

compress::Library ApplyLibrary(std::vector<compress::Program> programs, Notation& notation,
                               const std::filesystem::path& result) {
  const auto read = [&](std::string_view text) { return ReadAbstractions(text, notation); };
  compress::Library library(notation.forest(), std::move(programs));
  for (const auto& abstraction : ParseInputFile(result, read)) library.Add(abstraction);
  return library;
}

}  // namespace

void RunCompress(const CompressOptions& options, std::ostream& output) {
  CheckFlagRange("--iterations", options.iterations, 0, std::numeric_limits<int>::max());
  CheckFlagRange("--max-arity", options.max_arity, 0, compress::kMaxArity);
  CheckFlagRange("--threads", options.threads, 1, kMaxCompressThreads);
  Notation notation;
  std::vector<compress::Program> programs = ParseInputFile(
      options.corpus,
      [&](std::string_view text) { return ReadCorpus(text, options.format, notation); });
  const compress::Library library =
      options.apply ? ApplyLibrary(std::move(programs), notation, *options.apply)
                    : MineLibrary(std::move(programs), notation, options);
  const std::string result = WriteCompression(library, notation, options.format);
  if (options.out) {
    WriteResultFile(*options.out, result);
  } else {
    output << result << '\n';
  }
}

ExitStatus RunCompress(Flags& flags) {
  CompressOptions options;
  flags.Argument("CORPUS", "A JSON file of programs", options.corpus);
  flags.Number("-i,--iterations", "The most abstractions (default: 3)", options.iterations);
  flags.Number("-a,--max-arity", "The most parameters (default: 2)", options.max_arity);
  flags.Number("-t,--threads", "Threads (default: 1)", options.threads);
  flags.Number("--steps", "A budget for the search", options.steps);
  flags.Quantity("--fmt", "FORMAT", "programs-list (default) or dreamcoder", options.format,
                 ParseCorpusFormat);
  flags.Switch("--first-order", "No holes that use inner variables", options.first_order);
  flags.Text("--apply", "RESULT", "Rewrite with an earlier result's library", options.apply);
  flags.Text("-o,--out", "FILE", "Write here, not to standard output", options.out);
  flags.Switch("--json", "Print the result as JSON, as it always is", [] {});
  flags.Parse();
  RunCompress(options, std::cout);
  return ExitStatus::kDone;
}

}  // namespace levin
