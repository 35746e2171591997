#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <iostream>
#include <sstream>
#include <system_error>

#include "compress/miner.h"
#include "config/io/destination.h"
#include "config/io/text.h"
#include "interpreter/errors.h"
#include "tools/levin/commands/commands.h"
#include "tools/levin/commands/stop_on_signal.h"
#include "tools/levin/compress/input.h"
#include "tools/levin/compress/notation.h"
#include "tools/levin/compress/result.h"
#include "tools/levin/display/text.h"

namespace levin {
namespace {

constexpr int kMaxCompressThreads = 256;
// The default budget, which is several times what real corpora take.
constexpr uint64_t kCompressSteps = 100'000'000;
constexpr uint64_t kCompressStepsPerSubtree = 20'000;

// Those that Stitch has too keep its names and defaults.
struct CompressOptions {
  std::filesystem::path corpus;
  CorpusFormat format = CorpusFormat::kProgramsList;
  int iterations = 3;
  int max_arity = 2;
  int threads = 1;
  int trials = 250;
  std::optional<uint64_t> steps;
  bool first_order = false;
  bool allow_single_task = false;
  bool eta_long = false;
  bool no_other_util = false;
  bool rewritten_dreamcoder = false;
  bool silent = false;
  std::optional<std::filesystem::path> apply;
  std::filesystem::path out;
};

void CheckFlagRange(std::string_view flag, int value, int least, int most) {
  if (value >= least && value <= most) return;
  throw InputError(fmt::format("{} must be from {} to {}, not {}", flag, least, most, value));
}

CorpusFormat ParseCorpusFormat(const std::string& flag, const std::string& name) {
  if (name == "programs-list") return CorpusFormat::kProgramsList;
  if (name == "dreamcoder") return CorpusFormat::kDreamCoder;
  throw InputError(flag + " must be programs-list or dreamcoder");
}

CompressOptions ParseCompressFlags(Flags& flags) {
  CompressOptions options;
  flags.Argument("CORPUS", "A JSON file of programs", options.corpus);
  flags.Quantity("--fmt", "FORMAT", "programs-list (default) or dreamcoder", options.format,
                 ParseCorpusFormat);
  flags.Number("-i,--iterations", "The most abstractions (default: 3)", options.iterations);
  flags.Number("-a,--max-arity", "The most parameters (default: 2)", options.max_arity);
  flags.Number("-t,--threads", "Threads (default: 1)", options.threads);
  flags.Number("--trials", "Tries at a better library (default: 250)", options.trials);
  flags.Number("--steps", "A budget for the search, on one thread", options.steps);
  flags.Switch("--first-order", "No holes that use inner variables", options.first_order);
  flags.Switch("--allow-single-task", "Keep what only one task uses", options.allow_single_task);
  flags.Switch("--eta-long", "Keep programs in eta-long form", options.eta_long);
  flags.Switch("--no-other-util", "Charge nothing for the bodies", options.no_other_util);
  flags.Text("--apply", "RESULT", "Rewrite with an earlier result's library", options.apply);
  flags.Text("-o,--out", "FILE", "Write here, not to standard output", options.out);
  flags.Switch("--rewritten-dreamcoder", "Add the programs in DreamCoder's syntax",
               options.rewritten_dreamcoder);
  flags.Switch("--silent", "Write no notes to standard error", options.silent);
  flags.Switch("--utility-by-rewrite", "Score by the real saving, as it always does", [] {});
  flags.Switch("--json", "Print the result as JSON, as it always is", [] {});
  flags.Parse();
  CheckFlagRange("--iterations", options.iterations, 0, std::numeric_limits<int>::max());
  CheckFlagRange("--trials", options.trials, 0, std::numeric_limits<int>::max());
  CheckFlagRange("--max-arity", options.max_arity, 0, compress::kMaxArity);
  CheckFlagRange("--threads", options.threads, 1, kMaxCompressThreads);
  return options;
}

void NoteUnlessSilent(const CompressOptions& options, const std::string& note) {
  if (!options.silent) std::cerr << Printable(note) + '\n';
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
  } catch (const LineError& error) {
    throw InputError(error.In(path.native()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

compress::Library MineLibrary(std::vector<compress::Program> programs, Notation& notation,
                              const CompressOptions& options, const std::stop_token& stop) {
  compress::MinerOptions miner;
  miner.max_abstractions = options.iterations;
  miner.trials = options.trials;
  miner.step_budget =
      options.steps.value_or(kCompressSteps + kCompressStepsPerSubtree * notation.forest().size());
  miner.narrow_when_exhausted = true;
  miner.search.max_arity = options.max_arity;
  // There is no telling which tags a new lambda and its variable should have.
  miner.search.higher_order = !options.first_order && !notation.has_tags();
  miner.search.across_tasks = !options.allow_single_task;
  miner.search.threads = options.steps ? 1 : options.threads;
  miner.search.keep_going = [&] { return !stop.stop_requested(); };
  compress::MinerResult mined = Mine(notation.forest(), std::move(programs), miner);
  if (mined.stopped) {
    NoteUnlessSilent(options, "stopped on request: the result is the best so far");
  } else if (mined.exhausted) {
    NoteUnlessSilent(options, fmt::format("the search reached its bound, --steps {}: the result is "
                                          "the best so far",
                                          miner.step_budget));
  }
  for (const auto& stage : mined.library.stages()) notation.Name(stage.abstraction);
  return std::move(mined.library);
}

compress::Library ApplyLibrary(std::vector<compress::Program> programs, Notation& notation,
                               const CompressOptions& options) {
  const auto read = [&](std::string_view text) { return ReadAbstractions(text, notation); };
  compress::Library library(notation.forest(), std::move(programs));
  for (const auto& abstraction : ParseInputFile(*options.apply, read)) {
    if (CountMatches(notation.forest(), abstraction, library.programs()) == 0) {
      NoteUnlessSilent(options, notation.Write(abstraction.name) + " matches nothing");
    }
    library.Add(abstraction);
  }
  return library;
}

}  // namespace

ExitStatus RunCompress(Flags& flags) {
  const CompressOptions options = ParseCompressFlags(flags);
  Notation notation(options.eta_long ? compress::Calls::kEtaLong : compress::Calls::kBySubstitution,
                    options.no_other_util);
  std::vector<compress::Program> programs = ParseInputFile(
      options.corpus,
      [&](std::string_view text) { return ReadCorpus(text, options.format, notation); });
  const StopOnSignal stop_on_signal;
  const compress::Library library =
      options.apply ? ApplyLibrary(std::move(programs), notation, options)
                    : MineLibrary(std::move(programs), notation, options, stop_on_signal.token());
  const std::string result =
      WriteCompression(library, notation,
                       options.rewritten_dreamcoder || options.format == CorpusFormat::kDreamCoder);
  std::error_code ignored;  // Writing the file reports the same cause.
  std::filesystem::create_directories(options.out.parent_path(), ignored);
  WriteFile(options.out, result + '\n');
  return ExitStatus::kDone;
}

}  // namespace levin
