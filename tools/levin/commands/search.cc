// The commands that run the engine: solve, learn and serve.

#include "tools/levin/commands/search.h"

#include <unistd.h>

#include <csignal>
#include <iostream>
#include <optional>

#include "bank/problem_editor.h"
#include "bank/store/lock.h"
#include "config/document/json.h"
#include "config/io/destination.h"
#include "config/io/json_text.h"
#include "config/io/text.h"
#include "config/memory.h"
#include "fmt/core.h"
#include "interpreter/errors.h"
#include "scheduler/cluster/cluster.h"
#include "scheduler/cluster/launch.h"
#include "tools/levin/commands/ask.h"
#include "tools/levin/commands/commands.h"
#include "tools/levin/commands/run_flags.h"
#include "tools/levin/commands/stop_on_signal.h"
#include "tools/levin/display/log.h"
#include "tools/levin/display/pages.h"
#include "tools/levin/display/progress.h"
#include "tools/levin/query/callable.h"
#include "tools/levin/query/details.h"
#include "tools/levin/query/entries.h"
#include "tools/levin/service/server.h"
#include "tools/levin/service/unix_socket.h"

namespace levin {
namespace {

constexpr std::chrono::seconds kDefaultSolveTime{10};

Progress::Style ProgressStyle(const RunOptions& options) {
  if (options.quiet) return Progress::Style::kTerse;
  if (options.engine.mode == EngineOptions::Mode::kServe) return Progress::Style::kEveryEvent;
  if (isatty(STDERR_FILENO) != 0) return Progress::Style::kLiveLine;
  return options.engine.mode == EngineOptions::Mode::kLearn ? Progress::Style::kSweeps
                                                            : Progress::Style::kTerse;
}

std::string_view WhyItStopped(StopReason reason) {
  if (reason == StopReason::kNothingToGain) return "stopped: nothing is left to gain";
  return reason == StopReason::kTime ? "stopped: time is up" : "stopped on request";
}

// Runs the engine to its end, and logs why it stopped.
void Drive(Engine& engine, const RunOptions& options, Server* server = nullptr) {
  std::optional<Progress> progress(std::in_place, engine, ProgressStyle(options),
                                   options.engine.time);
  const StopReason reason = engine.Run([&](const Snapshot& now, std::span<const Event> events) {
    if (server != nullptr) server->Announce();
    progress->Note(now, events);
  });
  progress.reset();
  Log(WhyItStopped(reason));
  FlushLog();
}

// Returns true if this process was a worker rank, and has done its part.
bool JoinCluster(const RunOptions& options) {
  if (ForeignTasks() > 1) {
    LogWarning(
        fmt::format("this job has {} tasks, but each levin in it works alone; to share a bank, "
                    "start levin with Open MPI's mpirun, not srun",
                    ForeignTasks()));
    FlushLog();
  }
  return ServeAsWorkerRank(options.engine.overrides);
}

// With --json, a wrong problem file has an entry like any other.
Engine StartSolving(const RunOptions& options) {
  try {
    return Engine(options.engine);
  } catch (const InputError& error) {
    if (!options.json || options.engine.problem) throw;
    const Settings settings = ParseSettings(
        "",
        {.primitives = {}, .sweeps = {}, .threads = {}, .memory = options.engine.overrides.memory});
    Problem problem = LoadProblem(options.engine.problem_file, settings);
    problem.error = error.what();
    if (!problem.task) std::cout << JsonText(DescribeInvalidProblem(problem)) << '\n';
    throw;
  }
}

void AddExampleToFile(const std::filesystem::path& path, const Example& example, Type type) {
  boost::json::array rows;
  rows.emplace_back(MakeExample(InputsToJson(example.inputs, type),
                                ToJson(example.output.value(), type.result())));
  WriteFile(path, WithExamples(ReadFile(path, kMaxInputBytes), path.native(), rows));
}

}  // namespace

void ParseSolveFlags(Flags& flags, RunOptions& options) {
  Location& location = options.engine.location;
  location.bank.clear();
  flags.Text("--bank", "BANK", "Use its settings and library", location.bank);
  ParseRunFlags(flags, options);
  if (location.bank.empty() && !location.state.empty()) throw InputError("--state needs --bank");
  options.engine.mode = EngineOptions::Mode::kSolve;
  if (!options.engine.time && !options.engine.cpu_time) options.engine.time = kDefaultSolveTime;
}

std::shared_ptr<const Snapshot> Solve(const RunOptions& options) {
  QuietLog();
  Engine engine = StartSolving(options);
  Drive(engine, options);
  return engine.snapshot();
}

ExitStatus RunSolve(Flags& flags) {
  RunOptions options;
  bool python = false;
  bool ask = false;
  flags.Argument("FILE", "The problem", options.engine.problem_file);
  flags.Switch("--python", "Print the program as Python", python);
  flags.Switch("--ask", "Ask for examples until it is sure, and add them to FILE", ask);
  ParseSolveFlags(flags, options);
  if (python && options.json) throw InputError("--python excludes --json");

  std::shared_ptr<const Snapshot> snapshot;
  if (ask) {
    snapshot = Converse(options, [&](const Example& answer, Type type) {
      AddExampleToFile(options.engine.problem_file, answer, type);
    });
  } else {
    const StopOnSignal stop_on_signal;
    options.engine.stop = stop_on_signal.token();
    snapshot = Solve(options);
  }
  const ProblemView& view = *snapshot->problems.front();
  const boost::json::object detail = DetailProblem(*snapshot, view);
  if (options.json) {
    std::cout << JsonText(detail) << '\n';
  } else if (python) {
    std::cerr << ProblemPage(detail, true);
    if (view.program() != nullptr) std::cout << std::string_view(detail.at("python").as_string());
  } else {
    std::cout << ProblemPage(detail, true);
  }
  return view.status == Status::kSolved ? ExitStatus::kDone : ExitStatus::kNoValue;
}

ExitStatus RunLearn(Flags& flags) {
  RunOptions options;
  flags.Argument("BANK", "A folder of problems", options.engine.location.bank);
  ParseRunFlags(flags, options);

  if (JoinCluster(options)) return ExitStatus::kDone;
  options.engine.mode = EngineOptions::Mode::kLearn;
  if (options.quiet) QuietLog();
  const StopOnSignal stop_on_signal;
  options.engine.stop = stop_on_signal.token();
  Engine engine(options.engine);
  Drive(engine, options);

  const boost::json::object bank = DescribeBank(*engine.snapshot());
  std::cout << (options.json ? JsonText(bank) + '\n' : BankPage(bank));
  return ExitStatus::kDone;
}

ExitStatus RunServe(Flags& flags) {
  RunOptions options;
  std::filesystem::path socket;
  flags.Argument("BANK", "A folder of problems", options.engine.location.bank);
  flags.Text("--socket", "PATH", "Where to listen (default: STATE/socket)", socket);
  ParseRunFlags(flags, options);

  if (JoinCluster(options)) return ExitStatus::kDone;
  options.engine.mode = EngineOptions::Mode::kServe;
  if (options.quiet) QuietLog();
  // A daemon outlives whatever reads its log.
  std::signal(SIGPIPE, SIG_IGN);
  const StopOnSignal stop_on_signal;
  options.engine.stop = stop_on_signal.token();
  Engine engine(options.engine);
  const Location& location = options.engine.location;
  socket = SocketPath(location, socket);
  Server server(engine, location.bank, socket);
  StateLock::Advertise(location.state_directory(), socket);
  Log(fmt::format("listening on {}", socket.string()));
  Drive(engine, options, &server);

  if (options.json) std::cout << JsonText(DescribeBank(*engine.snapshot())) << '\n';
  return ExitStatus::kDone;
}

}  // namespace levin
