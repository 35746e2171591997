// Reads the command line, runs the command, and turns its errors into exit statuses.

#include <charconv>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "absl/strings/str_split.h"
#include "config/quantities.h"
#include "fmt/core.h"
#include "interpreter/errors.h"
#include "tools/levin/commands/commands.h"
#include "tools/levin/compress/command.h"
#include "tools/levin/display/log.h"
#include "tools/levin/display/text.h"
#include "tools/levin/import/command.h"
#include "tools/levin/query/callable.h"

namespace levin {
namespace {

// One subcommand. Every value arrives as text, so that levin's own parsers word the errors.
class Command {
 public:
  using Setter = std::function<void(const std::string&)>;

  Command(CLI::App& program, const std::string& name, const std::string& summary)
      : app_(program.add_subcommand(name, summary)) {}

  CLI::Option* Value(const std::string& name, const std::string& placeholder,
                     const std::string& help, const Setter& set) const {
    // The last wins, so that a script can override what it was given.
    return app_->add_option_function<std::string>(name, set, help)
        ->type_name(placeholder)
        ->take_last();
  }
  // For strings and paths, optional or not.
  template <typename Target>
  CLI::Option* Text(const std::string& name, const std::string& placeholder,
                    const std::string& help, Target& target) const {
    return Value(name, placeholder, help, [&target, name](const std::string& text) {
      if (text.empty()) throw InputError(name + " must not be empty");
      target = text;
    });
  }
  template <typename Target>
  CLI::Option* Number(const std::string& name, const std::string& help, Target& target) const {
    return Value(name, "N", help, [&target, name](const std::string& text) {
      typename decltype(std::optional(target))::value_type number{};
      const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
      if (error != std::errc() || end != text.data() + text.size()) {
        throw InputError(fmt::format("{} must be a whole number in range, not \"{}\"", name, text));
      }
      target = number;
    });
  }
  // For the parsers of config/quantities.h.
  template <typename Target, typename Parser>
  CLI::Option* Quantity(const std::string& name, const std::string& placeholder,
                        const std::string& help, Target& target, Parser parse) const {
    return Value(name, placeholder, help,
                 [&target, name, parse](const std::string& text) { target = parse(name, text); });
  }
  CLI::Option* Flag(const std::string& name, const std::string& help, bool& target) const {
    return app_->add_flag_callback(name, [&target] { target = true; }, help);
  }

  // Takes any further words as they are. As an option's values, CLI11 would split "[1, 2]".
  void TakeWords(const std::string& help) const { app_->allow_extras()->footer(help); }
  std::vector<std::string> Words() const {
    std::vector<std::string> words = app_->remaining();
    const auto separator = std::ranges::find(words, "--");
    for (const std::string& word : std::span(words.begin(), separator)) {
      if (word.starts_with("--")) throw InputError("there is no flag " + word);
    }
    if (separator != words.end()) words.erase(separator);
    return words;
  }

  CLI::App* app() const { return app_; }

 private:
  CLI::App* app_;
};

void SwitchOff(const std::string& parts, EngineOptions& engine) {
  const std::map<std::string, bool*> switches = {{"reuse", &engine.learning.reuse},
                                                 {"mining", &engine.learning.mining},
                                                 {"weights", &engine.learning.weights},
                                                 {"rules", &engine.rules}};
  for (const std::string& part : std::vector<std::string>(absl::StrSplit(parts, ','))) {
    if (!switches.contains(part)) {
      throw InputError(
          fmt::format("--without takes reuse, mining, weights and rules, not \"{}\"", part));
    }
    *switches.at(part) = false;
  }
}

class CommandLine {
 public:
  CommandLine() {
    program_.set_version_flag("--version", "levin " LEVIN_VERSION);
    program_.require_subcommand(0, 1);
    program_.footer("`levin COMMAND --help` gives a command's flags.");
    program_.get_formatter()->label("SUBCOMMAND", "COMMAND");
    program_.get_formatter()->label("Positionals", "Arguments");
    program_.get_formatter()->label("REQUIRED", "");
    program_.group("Commands");
    AddSearchCommands();
    AddQueryCommands();
    AddOutputCommands();
    AddCall();
    AddImport();
    AddCompress();
  }

  ExitStatus Run(int argc, char** argv) {
    try {
      program_.parse(argc, argv);
    } catch (const CLI::Success& success) {
      program_.exit(success);
      return ExitStatus::kDone;
    } catch (const CLI::ParseError& error) {
      throw InputError(std::string(error.what()) + " (see --help)");
    }
    if (!program_.get_subcommands().empty()) return actions_.at(program_.get_subcommands()[0])();
    std::cerr << program_.help();
    return ExitStatus::kBadInput;
  }

 private:
  Command Add(const std::string& name, const std::string& summary,
              const std::function<ExitStatus(const Command&)>& action) {
    const Command command(program_, name, summary);
    command.app()->footer("");
    actions_[command.app()] = [action, command] { return action(command); };
    return command;
  }

  static CLI::Option* AddState(const Command& command, Location& location) {
    return command.Text("--state", "DIR", "Where what is learnt is kept (default: BANK/.levin)",
                        location.state);
  }

  static void AddLocation(const Command& command, Location& location) {
    command.Text("--bank", "BANK", "The bank (default: the current folder)", location.bank);
    AddState(command, location);
  }

  void AddSearchFlags(const Command& command) {
    EngineOptions& engine = run_.engine;
    Overrides& overrides = engine.overrides;
    command.Quantity("--time", "TIME", "Stop after this long: 1.5s, 10m, 8h", engine.time,
                     ParseDuration);
    command.Quantity("--cpu-time", "TIME", "Stop after this much CPU time, over all threads",
                     engine.cpu_time, ParseDuration);
    command.Quantity("--sweeps", "N", "Rest a problem after N doublings, earlier runs included",
                     overrides.sweeps, ParseSweeps);
    command.Quantity("--threads", "N", "Threads that search (default: one for each CPU)",
                     overrides.threads, ParseThreads);
    command.Quantity("--memory", "SIZE", "A cap for the whole process: 256M, 2G", overrides.memory,
                     ParseMemory);
    command.Text("--primitives", "SET", "core, magiclisper, dreamcoder, none, or names with commas",
                 overrides.primitives);
    command.Number("--seed", "Varies the search (default: 0)", engine.seed);
    command
        .Value("--without", "PARTS", "Switch off any of reuse,mining,weights,rules",
               [&engine](const std::string& parts) { SwitchOff(parts, engine); })
        ->join(',');
    command.app()->add_flag_callback(
        "--no-learning", [&engine] { SwitchOff("reuse,mining,weights", engine); },
        "Search each problem on its own");
    command.Text("--from", "STATE", "Start from another bank's library and weights", engine.from);
    command.Flag("--frozen", "Keep the library and weights as they are", engine.learning.frozen);
    command.Flag("-q,--quiet", "Log only warnings", run_.quiet);
    command.Flag("--json", "Print the result as JSON", run_.json);
  }

  void AddSearchCommands() {
    Location& location = run_.engine.location;
    location.bank.clear();

    const Command solve = Add("solve", "Find a program for one problem, in 10 s unless told",
                              [this](auto&) { return RunSolve(run_); });
    solve.Text("FILE", "", "The problem", run_.engine.problem_file)->required();
    CLI::Option* bank = solve.Text("--bank", "BANK", "Use its settings and library", location.bank);
    AddState(solve, location)->needs(bank);
    AddSearchFlags(solve);
    solve.Flag("--python", "Print the program as Python", run_.python)->excludes("--json");

    const Command learn = Add("learn", "Sweep a bank until nothing is left to gain",
                              [this](auto&) { return RunLearn(run_); });
    const Command serve = Add("serve", "Sweep and watch a bank, and answer on a socket",
                              [this](auto&) { return RunServe(run_); });
    for (const Command& command : {learn, serve}) {
      command.Text("BANK", "", "A folder of problems", location.bank)->required();
      AddState(command, location);
      AddSearchFlags(command);
    }
    serve.Text("--socket", "PATH", "Where to listen (default: STATE/socket)", run_.socket);
  }

  void AddQueryCommands() {
    const Command status =
        Add("status", "List the problems", [this](auto&) { return RunStatus(query_); });

    const Command library = Add("library", "List the functions that were learnt or defined",
                                [this](auto&) { return RunLibrary(query_, filter_); });
    library.Text("--type", "TYPE", "Only those that fit a type: '[int] -> int'", filter_.type);
    library.Text("--name", "NAME", "Only the one that has or had this name", filter_.name);

    const Command show = Add("show", "Explain one problem or function",
                             [this](auto&) { return RunShow(query_, word_); });
    show.Text("ID-OR-NAME", "", "A problem's id, or a function's name", word_)->required();

    const Command eval = Add("eval", "Run a solution, a function or a program",
                             [this](auto& self) { return RunEval(query_, word_, self.Words()); });
    eval.Text("ID-OR-PROGRAM", "", "A problem's id, a name or a program", word_)->required();
    eval.TakeWords(
        "The program's arguments follow, each in JSON. With none, each line of standard\n"
        "input is a JSON array of arguments, and gets a line with a value or an error.");

    for (const Command& command : {status, library, show, eval}) {
      AddLocation(command, query_.location);
      command.Flag("--json", "Print the result as JSON", query_.json);
    }
  }

  void AddOutputCommands() {
    const Command to =
        Add("export", "Write what was learnt in another language",
            [this](auto& self) { return RunExport(query_.location, word_, self.Words()); });
    to.Text("--to", "FORMAT", "python, prolog, dot or yaml", word_)->required();
    to.TakeWords("Ids or names may follow. With none: the library and the solved problems.");
    AddLocation(to, query_.location);

    const Command report = Add("report", "Write the morning report, one HTML page",
                               [this](auto&) { return RunReport(query_.location, word_); });
    report.Text("-o,--out", "FILE", "The file to write", word_)->required();
    AddLocation(report, query_.location);

    Add("builtins", "List the built-in functions", [this](auto&) {
      return RunBuiltins(markdown_);
    }).Flag("--markdown", "As a page of the manual", markdown_);
  }

  void AddCall() {
    const Command call =
        Add("call", "Send one request to a daemon", [this](auto&) { return RunCall(call_); });
    call.Text("METHOD", "", "status, submit, subscribe, pause, shutdown and so on", call_.method)
        ->required();
    call.Text("PARAMS", "", "A JSON object", call_.params);
    AddLocation(call, call_.location);
    call.Text("--socket", "PATH", "Where it listens (default: STATE/socket)", call_.socket);
    call.Quantity("--wait", "TIME", "Wait this long for it to start", call_.wait, ParseDuration);
  }

  void AddImport() {
    const Command import =
        Add("import", "Turn another system's problems into files", [this](auto&) {
          RunImport(import_, std::cout, std::cerr);
          return ExitStatus::kDone;
        });
    import.Text("FILE", "", "DreamCoder tasks, SyGuS, or Metagol or Popper facts", import_.file)
        ->required();
    import.Text("BANK", "", "The folder to write to", import_.bank)->required();
    import.Flag("--json", "Print the result as JSON", import_.json);
  }

  void AddCompress() {
    const Command command = Add("compress", "Mine a corpus in Stitch's format", [this](auto&) {
      RunCompress(compress_, std::cout);
      return ExitStatus::kDone;
    });
    command.Text("CORPUS", "", "A JSON file of programs", compress_.corpus)->required();
    command.Number("-i,--iterations", "The most abstractions (default: 3)", compress_.iterations);
    command.Number("-a,--max-arity", "The most parameters (default: 2)", compress_.max_arity);
    command.Number("-t,--threads", "Threads (default: 1)", compress_.threads);
    command.Number("--steps", "A budget for the search", compress_.steps);
    command.Value("--fmt", "FORMAT", "programs-list (default) or dreamcoder",
                  [this](const std::string& name) {
                    if (name != "programs-list" && name != "dreamcoder") {
                      throw InputError("--fmt must be programs-list or dreamcoder");
                    }
                    compress_.format = name == "dreamcoder" ? CorpusFormat::kDreamCoder
                                                            : CorpusFormat::kProgramsList;
                  });
    command.Flag("--first-order", "No holes that use inner variables", compress_.first_order);
    command.Text("--apply", "RESULT", "Rewrite with an earlier result's library", compress_.apply);
    command.Text("-o,--out", "FILE", "Write here, not to standard output", compress_.out);
    command.Flag("--json", "Print the result as JSON, as it always is", query_.json);
  }

  CLI::App program_{"Learns programs from examples, and a library from the programs.", "levin"};
  std::map<const CLI::App*, std::function<ExitStatus()>> actions_;

  RunOptions run_;
  QueryOptions query_;
  LibraryFilter filter_;
  std::string word_;
  bool markdown_ = false;
  CallOptions call_;
  ImportOptions import_;
  CompressOptions compress_;
};

ExitStatus Fail(ExitStatus status, const std::exception& error) {
  std::cout.flush();
  LogRaw("levin: " + Printable(error.what()) + '\n');
  FlushLog();
  return status;
}

ExitStatus Main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  try {
    const ExitStatus status = CommandLine().Run(argc, argv);
    if (!std::cout.flush()) throw InputError("cannot write to standard output");
    return status;
  } catch (const EvaluationError& error) {
    return Fail(ExitStatus::kNoValue, error);
  } catch (const InputError& error) {
    return Fail(ExitStatus::kBadInput, error);
  } catch (const std::filesystem::filesystem_error& error) {
    return Fail(ExitStatus::kBadInput, error);
  } catch (const std::exception& error) {
    return Fail(ExitStatus::kBadState, error);
  }
}

}  // namespace
}  // namespace levin

int main(int argc, char** argv) { return static_cast<int>(levin::Main(argc, argv)); }
